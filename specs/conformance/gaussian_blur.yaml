# A tuned program is built for each type and channel count at ksize 3, at 5, for u8 on a GPU at 7,
# and for all the rest. Sizes, sigma and the larger windows are arguments, and cost no build.
x-types: &types [u8, u16, f32]
x-channels: &channels [1, 2, 3, 4]
x-isas: &isas [baseline, avx2, avx512, neon]

defaults:
  operation: gaussian_blur
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Heights lie around the 4, 6 and 8 rows of a GPU's item, and the 16 and 32 of its group.
  - name: blur-shapes
    size: [1x1, 2x2, 1x37, 37x1, 3x5, 7x3, 15x4, 16x7, 17x8, 31x9, 32x15, 33x16, 47x17, 63x31,
           64x32, 65x33, 131x67]
    type: *types
    channels: *channels
    params: {ksize: [3, 5, 7]}

  # Flat weights give the largest sums, and a narrow sigma the largest single weight.
  - name: blur-extremes
    size: [5x3, 80x19]
    type: *types
    channels: *channels
    input: extremes
    params: {ksize: [3, 5, 63], sigma: [0.1, 1000]}

  # Most of these windows are larger than the image, in one direction or in both.
  - name: blur-windows
    size: [1x1, 2x41, 41x2, 13x11, 67x37]
    type: *types
    channels: [1, 3]
    params: {ksize: [9, 11, 15, 31, 33, 61, 63]}

  # Around a GPU's group of spans (512 bytes) and tile (992 elements), the strip of CPU code
  # (2048 bytes) and that of a CPU device (4064 elements).
  - name: blur-widths
    size: [511x3, 512x3, 513x3, 527x3, 528x3, 529x3, 991x3, 992x3, 993x3, 1023x3, 1024x3, 1025x3,
           2047x3, 2048x3, 2049x3, 4063x3, 4064x3, 4065x3]
    type: *types
    channels: 1
    params: {ksize: [3, 5, 9]}

  # With three channels, tiles and strips end inside a pixel.
  - name: blur-seams
    size: [330x5, 331x5, 682x5, 683x5, 1354x5, 1355x5, 2729x5]
    type: *types
    channels: [2, 3, 4]
    params: {ksize: [3, 9]}

  - name: blur-long-seams
    size: [257x3, 1301x3]
    type: *types
    channels: [3, 4]
    params: {ksize: 63}

  - name: blur-patterns
    size: 97x61
    type: *types
    channels: 3
    input: [gradient, checker]
    params: {ksize: [3, 5, 15]}

  - &plain
    name: blur-plain
    variant: plain
    size: [1x1, 1x37, 37x1, 31x7, 32x8, 33x9]
    type: u8
    channels: *channels
    input: [noise, extremes]
    params: {ksize: [3, 15]}
  - {<<: *plain, type: u16, channels: 3}
  - {<<: *plain, type: f32, channels: 2}

  # Around vectors of 16, 32 and 64 bytes.
  - name: blur-isa
    backends: [openmp]
    isa: *isas
    size: [1x1, 3x2, 15x3, 16x3, 17x3, 31x3, 32x3, 33x3, 63x3, 64x3, 65x3, 2049x5]
    type: *types
    channels: [1, 3]
    input: [noise, extremes]
    params: {ksize: [3, 5, 9]}

  # From 4 MiB, CPU code streams its output.
  - &streamed
    name: blur-streamed
    isa: *isas
    size: 1031x1361
    type: u8
    channels: 3
    offset: 1
  - {<<: *streamed, size: 1031x683, type: u16}
  - {<<: *streamed, size: 1031x347, type: f32}

  - name: blur-threads
    backends: [openmp]
    threads: [1, 2, 3, 7]
    size: [1x1, 16411x2, 16411x11, 331x251]
    channels: 3
    params: {ksize: [3, 9]}

  # Many rows that lie whole pages apart are read from copies.
  - name: blur-pages
    backends: [openmp]
    isa: *isas
    threads: [1, 3]
    size: [1024x2, 1024x71]
    type: *types
    channels: 4
    params: {ksize: [9, 13, 63]}
