defaults:
  operation: potential
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Around a run of 64 atoms and a tile of 256; from 257 on, GPUs slice them.
  - name: potential-atoms
    size: 19x7
    params: {atoms: [1, 63, 64, 65, 256, 257, 1000, 9001]}
    isa: [baseline, avx2, avx512, neon]

  - name: potential-sizes
    size: [1x1, 1x33, 65x1, 32x16, 27x19, 131x67]
    params: {atoms: 70}
    variant: [tuned, plain]

  # At 100, the exponentials of distant atoms underflow.
  - name: potential-screening
    size: 23x13
    input: [noise, extremes]
    params: {atoms: [3, 300], kappa: [0, 100]}
    variant: [tuned, plain]

  - {name: potential-layouts, size: 23x13, offset: 1, row_padding: 3, variant: [tuned, plain]}
  - {name: potential-groups, size: 67x9, params: {atoms: 300}, backends: [opencl], local_size: [1, 3x5]}
  - {name: potential-images, size: 33x9, backends: [opencl], memory: image}
