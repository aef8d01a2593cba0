defaults:
  operation: dot
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Around vectors, an item's run (16 or 64), a CPU's run (128 to 512) and a GPU's largest team.
  - name: dot-widths
    size: [1x1, 1x300, 3x7, 4x65, 15x3, 16x257, 17x9, 63x5, 64x5, 129x3, 513x3, 4096x2, 4099x3]
    isa: [baseline, avx2, avx512, neon]

  # Rows that are too few for the device are cut into segments, which a second pass sums.
  - name: dot-long
    size: [16384x2, 16389x3, 131072x1, 300007x2]
    offset: [0, 1]
    input: [noise, extremes]

  - {name: dot-threads, size: [67x5, 16389x3], backends: [openmp], threads: [1, 2, 7, 50]}
  - {name: dot-layouts, size: 67x5, channels: [2, 3, 4], offset: [0, 1], row_padding: [0, 3]}
  - {name: dot-plain, size: [1x1, 67x65, 70001x2], channels: [1, 3], variant: plain}
  - {name: dot-groups, size: [37x70, 140001x2], backends: [opencl], local_size: [1, 3x5, 64x4]}
  - {name: dot-images, size: 33x9, channels: [1, 4], backends: [opencl], memory: image}
