pxg_add_stage(verify capacity.c compare.c diagnose.c difference.c frame.c inspect.c region.c
              rule.c survey.c)
target_link_libraries(pxg_verify PUBLIC pxg_support pxg_image)
target_compile_options(pxg_verify PRIVATE -fopenmp-simd)
