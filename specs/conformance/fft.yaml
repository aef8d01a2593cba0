# On a GPU, each width is a program of its own.
defaults:
  operation: fft
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Rows that share a tile of 2048 or a CPU's vectors, the last of which is not full.
  - name: fft-short
    size: [1x1, 8x261, 64x33, 128x17, 512x5, 1024x3, 4096x2]
    isa: &isas [baseline, avx2, avx512, neon]

  - {name: fft-vectors, size: [2x3, 4x17, 16x35, 32x19, 256x3, 2048x2], backends: [openmp], isa: *isas}

  # Too long for local memory: two passes, and three from 524288. CPUs stream 4 MiB or more.
  - name: fft-long
    size: [8192x3, 65536x2, 524288x1]
    isa: *isas

  - name: fft-layouts
    size: [64x5, 8192x2]
    input: [noise, extremes]
    offset: [0, 1]
    row_padding: [2, 3]

  - {name: fft-plain, size: [1x1, 2x3, 4x3, 8x9, 64x9, 2048x2, 131072x1], variant: plain}
  - {name: fft-groups, size: [8x261, 8192x2], backends: [opencl], local_size: 3x5}
  - {name: fft-images, size: [2x3, 128x9], backends: [opencl], memory: image}
