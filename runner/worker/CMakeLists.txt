pxg_add_stage(worker channel.c checks.c crash.c departure.c export.c lineup.c modules.c pinning.c
                     serve.c stage.c surroundings.c task.c)
target_link_libraries(pxg_worker PUBLIC pxg_kernel
                      PRIVATE pxg_backend_common pxg_image pxg_spec pxg_verify ${CMAKE_DL_LIBS})
