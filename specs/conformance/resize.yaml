# A tuned program is built for each type and channel count: on a GPU, for each shape of tile; and for
# u8 more, by the width of the arithmetic and for filters of two taps.
x-types: &types [u8, u16, f32]
x-channels: &channels [1, 2, 3, 4]
x-filters: &filters [nearest, bilinear, area, box, mitchell, lanczos3]
x-isas: &isas [baseline, avx2, avx512, neon]

defaults:
  operation: resize
  iterations: 0
  backends: [openmp, opencl]
  params: {filter: *filters}

workloads:
  # Down, up, and one of each; most windows are larger than the smallest of these images.
  - name: resize-shapes
    size: [1x1, 2x3, 1x37, 37x1, 67x41]
    type: *types
    channels: *channels
    params: {to: [1x1, 13x17, 101x5]}

  - name: resize-ratios
    size: 96x60
    type: *types
    channels: 3
    params: {to: [96x60, 95x59, 97x61, 64x40, 48x30, 32x20, 24x15, 192x120, 1x60, 96x1]}

  # Where mitchell and lanczos3 overshoot, and sums are largest.
  - name: resize-extremes
    size: 53x29
    type: *types
    channels: [1, 4]
    input: [extremes, checker]
    params: {to: [7x5, 37x23, 131x67]}

  # Outputs around a run of 32 elements, a group of 128 items and a tile of 4, 8 or 12 rows.
  - name: resize-output-widths
    size: 149x7
    type: *types
    channels: 1
    params:
      to: [31x3, 32x4, 33x5, 63x7, 64x8, 65x9, 127x11, 128x12, 129x13]
      filter: [bilinear, lanczos3]

  # Inputs around a chunk of 16 elements, a tile of 512 to 2048, and the strip of CPU code (4096).
  - name: resize-input-widths
    size: [15x5, 16x5, 17x5, 511x5, 513x5, 1023x5, 1024x5, 1025x5, 2047x5, 2048x5, 2049x5,
           4095x5, 4096x5, 4097x5]
    type: *types
    channels: [1, 3]
    params: {to: [67%, 150%], filter: [bilinear, lanczos3]}

  # Windows too long for a tile take two kernels.
  - &long
    name: resize-long-windows
    size: [4099x3, 8209x17]
    type: u8
    channels: [1, 3]
    input: [noise, extremes]
    params: {to: [1x1, 3x7], filter: [area, box, lanczos3]}
  - {<<: *long, type: u16, channels: 2}
  - {<<: *long, type: f32, channels: 4}

  - name: resize-tall-windows
    size: 19x4099
    type: *types
    channels: 3
    params: {to: [1x1, 23x3]}

  - &plain
    name: resize-plain
    variant: plain
    size: [1x1, 67x41]
    type: u8
    channels: [1, 3]
    params: {to: [1x1, 31x7, 32x8, 33x9, 101x59]}
  - {<<: *plain, type: u16, channels: 4}
  - {<<: *plain, type: f32, channels: 2}

  - name: resize-isa
    backends: [openmp]
    isa: *isas
    size: [1x1, 15x5, 33x9, 65x7, 1367x11]
    type: *types
    channels: *channels
    input: extremes
    params: {to: [7x3, 67x13], filter: [nearest, bilinear, lanczos3]}

  - name: resize-threads
    backends: [openmp]
    threads: [1, 2, 3, 7]
    size: 1021x509
    channels: 3
    params: {to: [1x1, 1500x2, 681x339], filter: [bilinear, lanczos3]}
