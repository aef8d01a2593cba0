defaults:
  operation: vector_mix
  iterations: 0
  backends: [openmp, opencl]

workloads:
  - name: mix-shapes
    size: [1x1, 3x1, 1x67, 17x1, 127x61]
    channels: [1, 3]
    input: [noise, extremes]
    variant: [tuned, plain]

  - {name: mix-isa, size: [15x1, 131x35], backends: [openmp], isa: [baseline, avx2, avx512, neon]}
  - {name: mix-layout, size: [3x5, 131x9], offset: 1, row_padding: [0, 3]}
  - {name: mix-modes, size: 67x9, channels: 4, backends: [opencl], memory: [mapped, host_ptr, image]}

  # One row that threads share, and long enough to be streamed.
  - {name: mix-long-row, size: 1048583x1, threads: 3}
