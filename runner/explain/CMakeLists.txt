pxg_add_stage(explain analysis.c bench.c cause.c command.c crossover.c derive.c gather.c probes.c
                      search.c sentences.c)
target_link_libraries(pxg_explain PUBLIC pxg_run)
