cmake_minimum_required(VERSION 3.21)
project(Pixelgate VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Test and regression framework for image kernels")

option(PIXELGATE_TESTS "Build Pixelgate's own tests" ${PROJECT_IS_TOP_LEVEL})
option(PIXELGATE_INSTALL "Let cmake --install install Pixelgate" ${PROJECT_IS_TOP_LEVEL})
option(PIXELGATE_PEERS "Build the backends of the other libraries that are found"
       ${PROJECT_IS_TOP_LEVEL})
option(PIXELGATE_FUZZ "Build the libFuzzer targets, with Clang, and sanitize the runner" OFF)
option(PIXELGATE_WERROR "Treat compiler warnings as errors" OFF)
option(PIXELGATE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  add_compile_options(-Wall -Wextra -Wconversion -Wshadow $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
                      $<$<BOOL:${PIXELGATE_WERROR}>:-Werror>)
  if(PIXELGATE_SANITIZE)
    include(cmake/Sanitize.cmake)
  endif()
else()
  include(cmake/Subproject.cmake)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)

# The program finds its pack and backends relative to itself, so the build tree has the layout of
# an installation: one for each configuration.
get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
set(PXG_HOME_DIR "${PROJECT_BINARY_DIR}")
if(multi_config)
  string(APPEND PXG_HOME_DIR "/$<CONFIG>")
endif()
set(PXG_MODULE_DIR "${PXG_HOME_DIR}/lib/pixelgate")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

include(cmake/Embed.cmake)
include(cmake/PixelgateModules.cmake)
include(cmake/PixelgateTests.cmake)

add_library(pxg_headers INTERFACE)
add_library(Pixelgate::headers ALIAS pxg_headers)
set_property(TARGET pxg_headers PROPERTY EXPORT_NAME headers)
target_include_directories(pxg_headers INTERFACE
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>"
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/backends/include>")

add_subdirectory(kernels)
add_subdirectory(backends)
if(PIXELGATE_FUZZ)
  add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
add_subdirectory(reports)
add_subdirectory(runner)
if(PIXELGATE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

get_property(PXG_BACKEND_TARGETS TARGET pxg_backends PROPERTY MANUALLY_ADDED_DEPENDENCIES)
get_property(PXG_PEER_TARGETS TARGET pxg_peers PROPERTY MANUALLY_ADDED_DEPENDENCIES)
if(NOT PROJECT_IS_TOP_LEVEL)
  pxg_keep_layout(pixelgate pxg_builtin_pack ${PXG_BACKEND_TARGETS} ${PXG_PEER_TARGETS})
endif()

if(PIXELGATE_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(PIXELGATE_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
