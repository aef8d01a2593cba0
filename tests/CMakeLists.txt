pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_program(PIXELGATE_PYTEST NAMES pytest-3 pytest REQUIRED)

add_subdirectory(unit)
add_subdirectory(fixtures)
if(NOT PIXELGATE_FUZZ)
  add_subdirectory(fuzz)
endif()

# Each e2e/NAME_test.py is the test e2e.NAME.
file(GLOB tests CONFIGURE_DEPENDS e2e/*_test.py)
foreach(test IN LISTS tests)
  string(REGEX REPLACE ".*/([^/]+)_test\\.py$" "e2e.\\1" name "${test}")
  add_test(NAME ${name} COMMAND "${PIXELGATE_PYTEST}" -q -p no:cacheprovider "${test}")
  set_property(TEST ${name} PROPERTY LABELS e2e)
  set_property(TEST ${name} PROPERTY ENVIRONMENT "PIXELGATE=$<TARGET_FILE:pixelgate>"
               "PIXELGATE_BUILD=${PROJECT_BINARY_DIR}" PYTHONDONTWRITEBYTECODE=1)
endforeach()

pixelgate_discover_tests(SPECS "${PROJECT_SOURCE_DIR}/specs/smoke.yaml" PREFIX smoke. LABELS smoke)
