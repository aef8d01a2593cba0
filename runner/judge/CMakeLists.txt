pxg_add_stage(judge pairs.c samples.c statistics.c stored.c trend.c verdict.c)
target_link_libraries(pxg_judge PUBLIC pxg_support)
