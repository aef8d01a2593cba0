# `cpack` makes a tarball of the installation and, where Debian's tools are, a .deb.
set(CPACK_GENERATOR TGZ)
find_program(PIXELGATE_SHLIBDEPS dpkg-shlibdeps)
if(PIXELGATE_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

# Without the component `peers`, whose libraries a package would have to depend on.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME pixelgate)
set(CPACK_PACKAGE_VENDOR "The Pixelgate authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_FILE_NAME "pixelgate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION [[
Pixelgate runs the workloads of a YAML spec on plain C, OpenMP and every OpenCL
device, checks each output against a CPU reference, and flags slowdowns against
a baseline. This package also holds the headers and the CMake package for
testing kernels of your own.]])
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.21)")

include(CPack)
