defaults:
  operation: fft
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Rows that share a tile of 2048 or a CPU's vectors, the last of which is not full.
  - name: fft-short
    size: [1x1, 2x3, 4x17, 8x5, 16x131, 32x67, 64x33, 128x17, 256x9, 512x5, 1024x3, 2048x2, 4096x2]
    isa: [baseline, avx2, avx512, neon]

  # Too long for local memory: two passes, and three from 524288. CPUs stream 4 MiB or more.
  - name: fft-long
    size: [8192x3, 16384x1, 65536x2, 131072x1, 262144x1, 524288x1]

  - name: fft-layouts
    size: [4x3, 64x5, 8192x2]
    input: [noise, extremes]
    offset: [0, 1]
    row_padding: 3

  - {name: fft-plain, size: [1x1, 2x3, 4x3, 8x9, 64x9, 2048x2, 131072x1], variant: plain}
  - {name: fft-groups, size: [128x17, 8192x2], backends: [opencl], local_size: [1, 3x5]}
  - {name: fft-images, size: [2x3, 128x9], backends: [opencl], memory: image}
