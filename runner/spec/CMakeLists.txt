pkg_check_modules(PXG_YAML REQUIRED IMPORTED_TARGET yaml-0.1)

pxg_add_stage(spec axis.c catalog.c document.c entry.c expand.c golden.c kernels.c keys.c kinds.c
              label.c numbers.c outputs.c packs.c params.c pipeline.c pool.c problems.c
              scalar.c schema.c settings.c steps.c suite.c sweep.c)
target_link_libraries(pxg_spec PUBLIC pxg_kernel PRIVATE pxg_image pxg_verify PkgConfig::PXG_YAML)
