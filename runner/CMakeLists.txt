# pxg_add_stage(NAME SOURCE...) makes the library pxg_NAME. What each links shows the one-way
# dependencies between the stages.
function(pxg_add_stage name)
  add_library(pxg_${name} STATIC ${ARGN})
  target_include_directories(pxg_${name} PUBLIC "${PROJECT_SOURCE_DIR}/runner")
endfunction()

foreach(stage support image kernel spec plan verify judge store worker execute run explain merge repro cli)
  add_subdirectory(${stage})
endforeach()
