# Each AREA/NAME_test.c is a Check program and the test unit.AREA.NAME. It defines
# pxg_test_register, and links the library pxg_AREA and the other C files of its folder.
add_library(pxg_test_main STATIC main.c)
target_include_directories(pxg_test_main PUBLIC .)
target_link_libraries(pxg_test_main PUBLIC PkgConfig::CHECK pxg_support)

file(GLOB tests CONFIGURE_DEPENDS */*_test.c)
foreach(test IN LISTS tests)
  string(REGEX MATCH "([^/]+)/([^/]+)_test\\.c$" _ "${test}")
  set(area ${CMAKE_MATCH_1})
  set(name unit.${area}.${CMAKE_MATCH_2})
  file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  add_executable(${name} "${test}" ${helpers})
  target_link_libraries(${name} PRIVATE pxg_test_main pxg_${area})
  target_compile_definitions(${name} PRIVATE PXG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit)
endforeach()

# By far the longest, so it starts first.
set_tests_properties(unit.kernels.resize PROPERTIES COST 1000)
