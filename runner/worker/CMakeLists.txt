pxg_add_stage(worker channel.c checks.c crash.c departure.c export.c job.c lineup.c modules.c
              pinning.c serve.c stage.c staging.c surroundings.c tolerance.c)
target_link_libraries(pxg_worker PUBLIC pxg_kernel
                      PRIVATE pxg_backend_common pxg_image pxg_spec pxg_verify ${CMAKE_DL_LIBS})
