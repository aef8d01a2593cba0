pxg_add_stage(store baseline.c code.c history.c history_report.c lock.c members.c series.c)
target_link_libraries(pxg_store PUBLIC pxg_support PRIVATE pxg_judge)
