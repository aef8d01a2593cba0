# The built-in pack. An operation is a folder of this name that defines pxg_NAME_operation.
set(operations
    box_blur
    convolve
    copy
    dilate
    dot
    erode
    fft
    fma_peak
    gaussian_blur
    histogram
    in_range
    median
    nbody
    potential
    resize
    rgb_to_gray
    sobel
    sqrt_mul
    transpose
    vector_mix
)

add_library(pxg_pack_interface INTERFACE)
target_include_directories(pxg_pack_interface INTERFACE include)

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2 avx512)
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isas neon)
endif()

# In each folder, cpu*.c is compiled once per instruction set, other C files once, and FOLDER/X.cl
# becomes the string pxg_FOLDER_X_cl.
add_library(pxg_kernels STATIC pack.c)
# Weights and references must not depend on whether the machine fuses multiply and add.
target_compile_options(pxg_kernels PRIVATE -ffp-contract=off)
set(cpu_sources "")
foreach(folder IN LISTS operations ITEMS common)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.c" "${folder}/*.cl")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    if(file MATCHES "\\.cl$")
      pxg_embed(pxg_kernels "${file}" pxg_${folder}_${stem}_cl)
    elseif(stem MATCHES "^cpu")
      list(APPEND cpu_sources "${file}")
    else()
      target_sources(pxg_kernels PRIVATE "${file}")
    endif()
  endforeach()
endforeach()

list(TRANSFORM operations REPLACE ".+" "OPERATION(\\0)" OUTPUT_VARIABLE rows)
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT operations.inc CONTENT "${rows}\n")

add_library(pxg_kernel_settings INTERFACE)
target_include_directories(pxg_kernel_settings INTERFACE . "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(pxg_kernel_settings INTERFACE pxg_pack_interface m)
target_link_libraries(pxg_kernels PUBLIC pxg_kernel_settings)

foreach(isa IN LISTS isas)
  add_library(pxg_kernels_${isa} OBJECT ${cpu_sources})
  target_link_libraries(pxg_kernels_${isa} PRIVATE pxg_kernel_settings)
  target_compile_definitions(pxg_kernels_${isa} PRIVATE PXG_ISA=${isa})
  # GCC hardly vectorises below -O3, whatever the build type.
  target_compile_options(pxg_kernels_${isa} PRIVATE -O3 -fopenmp-simd -ffp-contract=fast
                                                    ${${isa}_flags})
  if(PIXELGATE_SANITIZE)
    # With a check at each access, the specialised and unrolled loops take minutes a file to compile.
    target_compile_definitions(pxg_kernels_${isa} PRIVATE PXG_UNSPECIALISED)
    target_compile_options(pxg_kernels_${isa} PRIVATE -O1 -fno-inline-functions -w)
  endif()
  target_sources(pxg_kernels PRIVATE $<TARGET_OBJECTS:pxg_kernels_${isa}>)
endforeach()

add_library(pxg_builtin_pack MODULE exported.c)
target_link_libraries(pxg_builtin_pack PRIVATE pxg_kernels)
set_target_properties(pxg_builtin_pack PROPERTIES PREFIX "" OUTPUT_NAME builtin
                      LIBRARY_OUTPUT_DIRECTORY "${PXG_MODULE_DIR}")
