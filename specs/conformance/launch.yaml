# Work-group sizes and compiler options. Each costs a build for each kernel, so a kernel appears with
# one type and channel count, and sizes supply the numbers.
x-groups: &groups [1, 7, 3x5, 1x16, 64x4, 1024]
x-integer-options: &integer-options [-cl-opt-disable, -cl-std=CL1.2 -cl-fast-relaxed-math]
# Not -cl-fast-relaxed-math, under which OpenCL promises no bound for floats.
x-float-options: &float-options [-cl-opt-disable, -cl-mad-enable -cl-denorms-are-zero]

defaults:
  iterations: 0
  backends: [opencl]
  size: [1x1, 2x4, 3x5, 4x6, 6x15, 7x16, 8x17, 63x3, 64x4, 65x5, 1023x2, 1024x2, 1025x2, 4099x9]
  type: u8
  channels: 1

workloads:
  - name: group
    operation: [copy, gaussian_blur, resize]
    local_size: *groups

  - name: group-plain
    operation: copy
    variant: plain
    local_size: *groups

  - name: group-wide-blur
    operation: gaussian_blur
    params: {ksize: 9}
    type: f32
    channels: 3
    local_size: [7, 3x5, 64x4]

  - name: group-long-resize
    operation: resize
    size: [4099x3, 8209x17]
    params: {to: [1x1, 3x7], filter: lanczos3}
    type: f32
    channels: 4
    local_size: [1, 3x5]

  - name: options
    operation: [copy, gaussian_blur, resize]
    size: [1x1, 17x5, 64x8, 131x67]
    channels: 3
    input: [noise, extremes]
    build_options: *integer-options

  - name: options-float
    operation: [gaussian_blur, resize]
    size: [1x1, 17x5, 64x8, 131x67]
    type: f32
    input: [noise, extremes]
    build_options: *float-options

  # A group that is one item wide has no neighbour to complete a misaligned span.
  - {name: group-sobel, operation: sobel, local_size: [1x16, 3x5]}
  - name: group-long-convolve
    operation: convolve
    params: {taps: [[0.1, 0.2, -0.3, 0.4, 0.5, -0.6, 0.3, 0.4]]}
    local_size: [1, 3x5]
  - name: options-convolve
    operation: convolve
    size: [17x5, 131x67]
    params: {taps: [[0.21, -0.3], [0.5, 0.59]]}
    build_options: *integer-options

  - name: group-fold
    operation: [box_blur, erode]
    params: {ksize: [3, 17]}
    local_size: [1, 3x5, 64x4]
