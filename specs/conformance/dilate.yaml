# A tuned program is built for each type and channel count at ksize 3, 5, 7, 9 to 15, and the rest,
# and from 7 on for aligned and other rows. erode shares the code, and takes other shapes.
x-types: &types [u8, u16, f32]
x-isas: &isas [baseline, avx2, avx512, neon]

defaults:
  operation: dilate
  iterations: 0
  backends: [openmp, opencl]
  type: u8
  channels: 3

workloads:
  - &small
    name: dilate-small
    size: [1x1, 2x37, 37x2, 176x17, 181x33]
    params: {ksize: [3, 5]}
  - {<<: *small, type: u16, channels: 2, params: {ksize: 3}}
  - {<<: *small, type: f32, channels: 4, params: {ksize: 5}}
  - {<<: *small, channels: 1, size: [64x9, 531x5], input: [noise, extremes], params: {ksize: 3}}

  # Rows are aligned, and more than a tile wide. In a single row, noise seldom gives two windows
  # the same result.
  - &aligned
    name: dilate-aligned
    size: [16x2, 608x1, 608x35]
    params: {ksize: [7, 9, 15, 17, 63]}
  - {<<: *aligned, type: u16, channels: 4, params: {ksize: 13}}
  - {<<: *aligned, type: f32, channels: 2, params: {ksize: [17, 63]}}

  # Rows end inside a word and start anywhere, and most windows exceed the image one way or both.
  - &misaligned
    name: dilate-misaligned
    offset: 1
    size: [1x1, 5x131, 1931x1, 1931x18]
    channels: 1
    input: [noise, gradient]
    params: {ksize: [21, 47]}
  - {<<: *misaligned, type: f32, channels: 3, input: noise, params: {ksize: 11}}

  - name: dilate-plain
    variant: plain
    size: [1x1, 33x9]
    type: u8
    params: {ksize: [3, 9]}

  - name: dilate-image
    backends: [opencl]
    memory: image
    size: 33x9
    channels: 4
    params: {ksize: 7}

  # The rows are wider than a strip.
  - name: dilate-isa
    backends: [openmp]
    isa: *isas
    size: 1403x21
    type: *types
    params: {ksize: [3, 9, 31]}

  # From 4 MiB, CPU code streams its output. Threads start in the middle of a block of rows.
  - name: dilate-streamed
    backends: [openmp]
    threads: 3
    size: 1031x1361
    offset: 1
    params: {ksize: [5, 17]}
