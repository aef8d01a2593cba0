add_library(pxg_reports STATIC benchmark.c cdash.c csv.c details.c explanation.c facts.c fields.c junit.c markdown.c
                               markup.c page.c printable.c table.c text.c wording.c)
target_include_directories(pxg_reports PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(pxg_reports PUBLIC pxg_support PRIVATE pxg_judge)

target_sources(pxg_reports PRIVATE html/explanations.c html/html.c html/pictures.c html/sweeps.c
                                   html/view.c)
target_link_libraries(pxg_reports PRIVATE pxg_image)
foreach(file page.html style.css elements.js charts.js bars.js case.js table.js main.js)
  cmake_path(GET file STEM name)
  pxg_embed(pxg_reports html/${file} pxg_html_${name})
endforeach()
