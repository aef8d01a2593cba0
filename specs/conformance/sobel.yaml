# A tuned program is built for each axis, type and channel count.
x-types: &types [u8, u16, f32]

defaults:
  operation: sobel
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Heights lie around the 8 rows of a GPU's item and the 32 of its group, and widths around the
  # 256 elements of its group, which are 248 in misaligned rows.
  - name: sobel-shapes
    size: [1x1, 2x2, 1x37, 37x1, 17x7, 18x8, 32x9, 64x31, 67x33, 255x3, 256x3, 272x5, 515x3]
    channels: 1
    params: {axis: [x, y]}

  - &deep
    name: sobel-types
    size: [3x2, 96x9, 131x17]
    type: *types
    channels: 3
    input: [noise, extremes]
    params: {axis: x}
  - {<<: *deep, channels: 2, params: {axis: y}}
  - {<<: *deep, type: u8, channels: 4, offset: 1, row_padding: 3}

  - {name: sobel-plain, variant: plain, size: [1x1, 33x9], type: *types, channels: 2}
  - {name: sobel-images, backends: [opencl], memory: image, size: 33x9, params: {axis: y}}

  # From 4 MiB, CPU code streams its output.
  - name: sobel-isa
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]
    size: [3x2, 33x3, 1031x683]
    type: *types
    channels: 3
    offset: 1
