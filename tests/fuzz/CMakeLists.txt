# pxg_add_fuzzer(NAME LIBRARIES... SEEDS...) makes fuzz.NAME from NAME.c, and gathers its
# seeds: the files of seeds/NAME, and those that the SEEDS match below the project's root.
add_custom_target(pxg_fuzzers)
function(pxg_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SEEDS")
  add_executable(fuzz.${name} ${name}.c folder.c)
  target_link_libraries(fuzz.${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(fuzz.${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(pxg_fuzzers fuzz.${name})
  list(TRANSFORM arg_SEEDS PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/* ${arg_SEEDS})
  file(COPY ${seeds} DESTINATION seeds/${name})
endfunction()

pxg_add_fuzzer(image LIBRARIES pxg_image)
pxg_add_fuzzer(record LIBRARIES pxg_merge pxg_run
               SEEDS tests/unit/reports/night.json specs/conformance/expected/pocl*.csv)
pxg_add_fuzzer(spec LIBRARIES pxg_plan ${CMAKE_DL_LIBS}
               SEEDS specs/studies/*.yaml specs/smoke.yaml examples/sharpen/blur.*)

target_compile_definitions(fuzz.spec PRIVATE PXG_PACK="$<TARGET_FILE:pxg_builtin_pack>")
add_dependencies(pxg_fuzzers pxg_builtin_pack)
