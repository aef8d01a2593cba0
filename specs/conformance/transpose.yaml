# The tuned code knows only a pixel's size: 1, 2, 3, 4, 6, 8, 12 or 16 bytes.
defaults:
  operation: transpose
  iterations: 0
  backends: [openmp, opencl]
  type: u8
  channels: 3

workloads:
  # Rows that are not aligned, around the tiles' sides of 32, 64 and 128.
  - &shapes
    name: transpose-shapes
    size: [1x1, 1x67, 67x1, 33x31, 63x65, 131x133]
    channels: [1, 2, 3, 4]
  - {<<: *shapes, name: transpose-deep, type: [u16, f32], channels: [3, 4]}

  - name: transpose-aligned
    size: [16x16, 144x272]
    channels: [1, 3]

  - name: transpose-layout
    size: [5x3, 128x64, 70x130]
    offset: [0, 1]
    row_padding: 3

  - name: transpose-isa
    size: 131x67
    type: [u8, u16]
    channels: [1, 3, 4]
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]

  - {name: transpose-plain, size: [1x1, 33x9], variant: plain}
  - {name: transpose-image, size: 33x9, type: f32, channels: 4, backends: [opencl], memory: image}
  - {name: transpose-groups, size: [1x1, 131x67], backends: [opencl], local_size: 3x5}

  # From 4 MiB, CPU code streams whole cache lines, which reach into the next tile's rows.
  - {name: transpose-streamed, size: [1361x1031, 1367x1024], threads: 3}
