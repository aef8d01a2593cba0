pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

pxg_add_stage(support exit.c file.c hash.c json.c memory.c parallel.c shell.c word.c)
target_link_libraries(pxg_support PUBLIC pxg_backend_interface PkgConfig::JANSSON m
                                  PRIVATE PkgConfig::XXHASH Threads::Threads)
target_compile_definitions(pxg_support PUBLIC PXG_VERSION="${PROJECT_VERSION}")
