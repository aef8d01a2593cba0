pxg_add_stage(cli calibrate.c commands.c devices.c inspect.c manual.c options.c)
target_link_libraries(pxg_cli PUBLIC pxg_run pxg_explain pxg_merge pxg_repro pxg_worker)

add_executable(pixelgate ../main.c)
add_executable(Pixelgate::pixelgate ALIAS pixelgate)
target_link_libraries(pixelgate PRIVATE pxg_cli)
add_dependencies(pixelgate pxg_builtin_pack pxg_backends)
set_target_properties(pixelgate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PXG_HOME_DIR}/bin")

file(GENERATE OUTPUT "${PXG_HOME_DIR}/share/pixelgate/specs/calibrate.yaml"
     INPUT "${PROJECT_SOURCE_DIR}/specs/calibrate.yaml")
