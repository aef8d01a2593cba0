pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_program(PIXELGATE_PYTEST NAMES pytest-3 pytest REQUIRED)

add_subdirectory(unit)
add_subdirectory(fixtures)
if(NOT PIXELGATE_FUZZ)
  add_subdirectory(fuzz)
endif()

# Each e2e/NAME_test.py is the test e2e.NAME. Most need OpenCL, and a program of this machine's.
set(program "$<TARGET_FILE:pixelgate>")
if(CMAKE_CROSSCOMPILING)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/fixtures/emulator/pixelgate")
  set(names property)
elseif(NOT TARGET pxg_backend_opencl)
  set(names baseline conformance ctest gate inputs manual nightly outside pack property report run
            sanitizers schema stale)
else()
  file(GLOB names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/e2e" e2e/*_test.py)
  list(TRANSFORM names REPLACE "_test\\.py$" "")
  pixelgate_discover_tests(SPECS "${PROJECT_SOURCE_DIR}/specs/smoke.yaml" PREFIX smoke.
                           LABELS smoke)
endif()

foreach(name IN LISTS names)
  add_test(NAME e2e.${name} COMMAND "${PIXELGATE_PYTEST}" -q -p no:cacheprovider
                                    "${CMAKE_CURRENT_SOURCE_DIR}/e2e/${name}_test.py")
  set_property(TEST e2e.${name} PROPERTY LABELS e2e)
  set_property(TEST e2e.${name} PROPERTY ENVIRONMENT "PIXELGATE=${program}"
               "PIXELGATE_BUILD=${PROJECT_BINARY_DIR}" PYTHONDONTWRITEBYTECODE=1)
  # The longest start first, so that no core is left idle at the end.
  if(name MATCHES "^(conformance|fault_speed|kernel|kernel_gate|oclgrind|property|repro)$")
    set_property(TEST e2e.${name} PROPERTY COST 1000)
  endif()
endforeach()
