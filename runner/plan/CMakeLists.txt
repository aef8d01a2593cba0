pxg_add_stage(plan check.c plan.c prospect.c selector.c target.c)
target_link_libraries(pxg_plan PUBLIC pxg_spec PRIVATE pxg_backend_common)
