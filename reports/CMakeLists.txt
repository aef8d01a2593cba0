add_library(pxg_reports STATIC benchmark.c cdash.c csv.c details.c facts.c fields.c junit.c markdown.c
                               markup.c page.c printable.c table.c text.c wording.c)
target_include_directories(pxg_reports PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(pxg_reports PUBLIC PkgConfig::JANSSON PRIVATE pxg_judge)
