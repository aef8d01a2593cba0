defaults:
  operation: histogram
  iterations: 0
  backends: [openmp, opencl]
  channels: [1, 2, 3, 4]

workloads:
  # `extremes` puts every pixel in one of two bins.
  - name: histogram-shapes
    size: [1x1, 1x67, 17x1, 127x61]
    input: [noise, extremes]

  - name: histogram-layout
    size: [3x5, 32x9, 131x67]
    offset: [0, 1]
    row_padding: [3, 16]

  # Many groups and threads, and counts beyond 16 bits.
  - name: histogram-large
    size: 1031x1021
    channels: [1, 3]
    input: [noise, extremes]
    row_padding: [0, 5]
    threads: 3

  - {name: histogram-isa, size: 131x35, backends: [openmp], isa: [baseline, avx2, avx512, neon]}
  - {name: histogram-plain, size: [1x1, 131x67], channels: 3, variant: plain}
  - {name: histogram-modes, size: 67x9, channels: [1, 4], backends: [opencl], memory: [mapped, image]}
  - {name: histogram-groups, size: 131x67, channels: 3, backends: [opencl], local_size: [1, 3x5]}
