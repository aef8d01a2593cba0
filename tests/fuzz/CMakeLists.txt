# Every build of the tests compiles these, so that they keep up with the code. Only one with
# PIXELGATE_FUZZ links them.
add_custom_target(pxg_fuzzers)

# pxg_add_fuzzer(NAME SOURCES... LIBRARIES... SEEDS...) makes fuzz.NAME from NAME.c, and gathers its
# seeds: the files of seeds/NAME, and those that the SEEDS match below the project's root.
function(pxg_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;SEEDS")
  if(PIXELGATE_FUZZ)
    add_executable(fuzz.${name})
    target_link_options(fuzz.${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(pxg_fuzzers fuzz.${name})
    list(TRANSFORM arg_SEEDS PREPEND "${PROJECT_SOURCE_DIR}/")
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/* ${arg_SEEDS})
    file(COPY ${seeds} DESTINATION seeds/${name})
  else()
    add_library(fuzz.${name} OBJECT)
  endif()
  target_sources(fuzz.${name} PRIVATE ${name}.c folder.c ${arg_SOURCES})
  target_link_libraries(fuzz.${name} PRIVATE ${arg_LIBRARIES})
endfunction()

pxg_add_fuzzer(image LIBRARIES pxg_image)
pxg_add_fuzzer(record SOURCES mutate.c LIBRARIES pxg_merge pxg_run
               SEEDS tests/unit/reports/night.json specs/conformance/expected/pocl*.csv)
pxg_add_fuzzer(spec SOURCES mutate.c LIBRARIES pxg_plan ${CMAKE_DL_LIBS}
               SEEDS specs/studies/*.yaml specs/smoke.yaml examples/sharpen/blur.*)

target_compile_definitions(fuzz.spec PRIVATE PXG_PACK="$<TARGET_FILE:pxg_builtin_pack>")
add_dependencies(pxg_fuzzers pxg_builtin_pack)

# The pack only describes its operations here, and optimising its CPU code would take minutes.
if(PIXELGATE_FUZZ)
  foreach(isa baseline avx2 avx512 neon)
    if(TARGET pxg_kernels_${isa})
      target_compile_options(pxg_kernels_${isa} PRIVATE -O0)
    endif()
  endforeach()
endif()
