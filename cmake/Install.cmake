# The folders are fixed, not those of GNUInstallDirs: the program finds lib/ and share/ beside its
# own bin/, which is what lets an installation be moved.
install(TARGETS pixelgate pxg_headers EXPORT PixelgateTargets
        RUNTIME DESTINATION bin INCLUDES DESTINATION include)
install(TARGETS pxg_builtin_pack LIBRARY DESTINATION lib/pixelgate)
install(TARGETS ${PXG_BACKEND_TARGETS} LIBRARY DESTINATION lib/pixelgate/backends)
install(TARGETS ${PXG_PEER_TARGETS} LIBRARY DESTINATION lib/pixelgate/backends COMPONENT peers)
install(DIRECTORY "${PXG_MODULE_DIR}/backends" DESTINATION lib/pixelgate
        FILES_MATCHING PATTERN *.absent)
install(PROGRAMS scripts/slurm/pixelgate-sbatch DESTINATION bin)
install(DIRECTORY kernels/include/ backends/include/ DESTINATION include)

# Without what a run or a build in those folders leaves.
install(DIRECTORY specs examples DESTINATION share/pixelgate
        PATTERN *.sh PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                 WORLD_READ WORLD_EXECUTE
        REGEX "/(baselines|build|pixelgate-out|examples/CMakeLists\\.txt)$" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/pixelgate)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/pixelgate)

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/Pixelgate)
write_basic_package_version_file(PixelgateConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT PixelgateTargets NAMESPACE Pixelgate:: DESTINATION ${package_dir})
install(FILES cmake/PixelgateConfig.cmake.in RENAME PixelgateConfig.cmake
        DESTINATION ${package_dir})
install(FILES "${PROJECT_BINARY_DIR}/PixelgateConfigVersion.cmake" cmake/Embed.cmake
              cmake/PixelgateDiscovery.cmake.in cmake/PixelgateModules.cmake
              cmake/PixelgateTests.cmake
        DESTINATION ${package_dir})

# pxg_install_printed(TARGET FILE ARGUMENT...) installs what `pixelgate ARGUMENT...` prints.
function(pxg_install_printed target file)
  cmake_path(GET file PARENT_PATH folder)
  add_custom_command(
    OUTPUT "${PXG_HOME_DIR}/${file}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PXG_HOME_DIR}/${folder}"
    COMMAND pixelgate ${ARGN} > "${PXG_HOME_DIR}/${file}"
    DEPENDS pixelgate pxg_builtin_pack
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${PXG_HOME_DIR}/${file}")
  install(FILES "${PXG_HOME_DIR}/${file}" DESTINATION "${folder}")
endfunction()

# An emulator would not do: the program starts its workers by executing itself.
if(CMAKE_CROSSCOMPILING)
  message(STATUS "Pixelgate cannot run here, so its man page and schema are not installed")
else()
  pxg_install_printed(pxg_manual share/man/man1/pixelgate.1 help man)
  pxg_install_printed(pxg_schema share/pixelgate/spec.schema.json schema)
endif()
