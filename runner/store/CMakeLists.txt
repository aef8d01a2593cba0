pxg_add_stage(store annotate.c baseline.c changes.c code.c history.c history_report.c lock.c
              members.c series.c)
target_link_libraries(pxg_store PUBLIC pxg_support PRIVATE pxg_judge)
