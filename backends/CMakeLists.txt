add_library(pxg_backend_interface INTERFACE)
target_include_directories(pxg_backend_interface INTERFACE include)
target_link_libraries(pxg_backend_interface INTERFACE pxg_pack_interface)

# pxg_add_backend(GROUP NAME LIBRARY...) builds the folder NAME into the module that workers load,
# as part of the target GROUP.
add_custom_target(pxg_backends)
add_custom_target(pxg_peers)
function(pxg_add_backend group name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.c")
  add_library(pxg_backend_${name} MODULE ${sources})
  target_include_directories(pxg_backend_${name} PRIVATE .)
  target_link_libraries(pxg_backend_${name} PRIVATE pxg_backend_interface m ${ARGN})
  set_target_properties(pxg_backend_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY "${PXG_MODULE_DIR}/backends")
  add_dependencies(${group} pxg_backend_${name})
endfunction()

add_library(pxg_backend_common STATIC common/rows.c)
target_include_directories(pxg_backend_common PUBLIC .)
target_link_libraries(pxg_backend_common PUBLIC pxg_backend_interface m)

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(OpenCL)

pxg_add_backend(pxg_backends reference pxg_backend_common)
pxg_add_backend(pxg_backends openmp pxg_backend_common OpenMP::OpenMP_C)
if(OpenCL_FOUND)
  pxg_add_backend(pxg_backends opencl OpenCL::OpenCL)
endif()

include(peers/Peers.cmake)
