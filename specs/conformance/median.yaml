# A tuned program is built for each window, type and channel count.
x-types: &types [u8, u16, f32]

defaults:
  operation: median
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Heights lie around the rows that are computed together, and widths around the 512 elements of
  # a GPU's group, which are 496 in misaligned rows.
  - name: median-shapes
    size: [1x1, 2x2, 1x37, 37x1, 19x3, 20x4, 48x5, 64x15, 67x17, 511x7, 512x8, 544x9, 1027x3]
    channels: 1
    params: {ksize: [3, 5]}

  - &deep
    name: median-types
    size: [3x2, 96x9, 131x17]
    type: *types
    channels: 3
    input: [noise, extremes]
    params: {ksize: 3}
  - {<<: *deep, channels: 2, input: noise, params: {ksize: 5}}
  - {<<: *deep, type: u8, channels: 4, offset: 1, row_padding: 3}

  - &plain {name: median-plain, variant: plain, size: [1x1, 33x9], params: {ksize: 5}}
  - {<<: *plain, type: f32, channels: 2, params: {ksize: 3}}
  - {name: median-images, backends: [opencl], memory: image, size: 33x9, type: u16, channels: 4}

  - &isa
    name: median-isa
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]
    size: [3x2, 211x11]
    type: *types
    params: {ksize: [3, 5]}
  # From 4 MiB, CPU code streams its output, if the pitch is a whole number of cache lines.
  - {<<: *isa, size: 1024x1371, type: u8, offset: 1, params: {ksize: 3}}
