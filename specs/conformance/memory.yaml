# How images lie in memory and reach the device. Buffers reuse the operations' own programs; image
# objects take a program for each operation, type and channel count.
x-types: &types [u8, u16, f32]
x-buffers: &buffers [copy, pinned, mapped, host_ptr]
x-operations: &operations [copy, gaussian_blur, resize]

defaults:
  iterations: 0
  backends: [openmp, opencl]

workloads:
  - name: memory-modes
    operation: *operations
    memory: *buffers
    size: [1x1, 1x13, 64x4, 67x11]
    type: *types
    channels: 3
    row_padding: [0, 5]
    offset: [0, 3]

  # Buffers that end with the last element, and are no sub-buffers.
  - name: memory-exact
    operation: *operations
    memory: *buffers
    guards: false
    size: [1x1, 64x4, 67x11]
    type: *types
    channels: 1

  # Every misalignment of a 4-byte word, and both sides of a span and of a cache line. A padding of
  # 13 aligns the rows again.
  - name: layout-bytes
    operation: *operations
    size: 83x9
    type: u8
    channels: 1
    row_padding: [0, 1, 2, 3, 13, 4099]
    offset: [0, 1, 2, 3, 4, 15, 16, 17, 63, 65, 4099]

  - name: layout-blur
    operation: gaussian_blur
    size: 83x9
    type: *types
    channels: [1, 4]
    params: {ksize: [5, 9]}
    row_padding: [1, 13]
    offset: [0, 1, 2]

  - name: layout-resize
    operation: resize
    size: 83x9
    type: *types
    channels: [1, 4]
    params: {to: [29x3, 131x17], filter: lanczos3}
    row_padding: [1, 13]
    offset: [0, 1, 2]

  - name: layout-plain
    operation: *operations
    variant: plain
    size: [1x5, 83x9]
    type: u8
    channels: 3
    row_padding: [0, 1]
    offset: [0, 7]

  # Four channels are CL_RGBA, and fewer CL_R.
  - &images
    name: memory-images
    operation: copy
    backends: [opencl]
    memory: image
    size: [1x1, 1x13, 13x1, 31x7, 32x8, 33x9]
    type: *types
    channels: [1, 3, 4]
    input: [noise, extremes]
    row_padding: [0, 5]
  - &sampled
    <<: *images
    operation: [gaussian_blur, resize]
    type: u8
    channels: [3, 4]
    offset: 3
  - {<<: *sampled, type: u16, channels: 2}
  - {<<: *sampled, type: f32, channels: 4}

  - &neighbourhood
    name: layout-neighbourhood
    operation: [sobel, median, convolve]
    memory: *buffers
    size: 83x9
    channels: 1
    row_padding: [0, 13]
    offset: [0, 5]
  - {<<: *neighbourhood, name: exact-neighbourhood, guards: false, row_padding: 0, offset: 0}
