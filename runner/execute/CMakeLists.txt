pxg_add_stage(execute backends.c checking.c cold_build.c crew.c cures.c descendants.c discover.c
              driverless.c drivers.c home.c interruption.c miscompile.c process.c scratch.c seat.c
              soak.c spawn.c staging.c timing.c trial.c visit.c)
target_link_libraries(pxg_execute PUBLIC pxg_judge pxg_plan PRIVATE pxg_worker)
