defaults:
  operation: sqrt_mul
  iterations: 0
  backends: [openmp, opencl]

workloads:
  - name: sqrt-shapes
    size: [1x1, 3x1, 1x67, 17x1, 127x61]
    channels: [1, 3]
    input: [noise, extremes]
    variant: [tuned, plain]

  - {name: sqrt-scales, size: 127x61, params: {scale: [0, -0.1, 1e18]}}
  - {name: sqrt-isa, size: [15x1, 131x35], backends: [openmp], isa: [baseline, avx2, avx512, neon]}
  - {name: sqrt-layout, size: [3x5, 131x9], offset: 1, row_padding: [0, 3]}
  - {name: sqrt-image, size: 67x9, channels: [1, 4], backends: [opencl], memory: image}

  # One row that threads share, and long enough to be streamed.
  - {name: sqrt-long-row, size: 1048583x1, offset: [0, 1], threads: [1, 3]}
