# The depths lie around a pair of steps and around the unrolled loops: 4 steps on CPUs, 128 on GPUs.
defaults:
  operation: fma_peak
  iterations: 0
  backends: [openmp, opencl]

workloads:
  - name: fma-depths
    size: 131x3
    params: {depth: [1, 2, 3, 4, 5, 127, 128, 129, 1000, 65537]}
    variant: [tuned, plain]

  # Around the blocks of a CPU's vectors (48, 96, 256) and of OpenCL's items and groups (128).
  - name: fma-widths
    size: [1x1, 1x67, 47x2, 97x2, 127x5, 128x4, 256x2, 257x9]
    params: {depth: 131}
    isa: [baseline, avx2, avx512, neon]

  - name: fma-layouts
    size: 67x5
    channels: [2, 3, 4]
    input: [noise, extremes]
    params: {depth: 7}
    offset: 1
    row_padding: 3

  - {name: fma-groups, size: 531x9, params: {depth: 7}, backends: [opencl], local_size: 3x5}
  - {name: fma-images, size: 33x9, channels: 4, params: {depth: 7}, backends: [opencl], memory: image}
  # Holds the closed form, which makes the expected output, against the reference's own chains.
  - {name: fma-reference, size: 33x3, params: {depth: [1, 1000, 1001]}, backends: [reference]}
