defaults:
  operation: nbody
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Around a run of 64 bodies, a tile of 256 and a GPU's group of 512; from 257 on, GPUs slice them.
  - name: nbody-counts
    size: [1x1, 2x1, 1x33, 9x7, 8x8, 13x5, 16x16, 257x1, 27x19, 67x31]
    isa: [baseline, avx2, avx512, neon]

  # In the other patterns many bodies coincide.
  - name: nbody-softening
    size: 23x13
    input: [noise, gradient, extremes]
    params: {softening: [0.000001, 10]}
    variant: [tuned, plain]

  - {name: nbody-layouts, size: 23x13, offset: 1, row_padding: 3, variant: [tuned, plain]}
  - {name: nbody-groups, size: 67x9, backends: [opencl], local_size: [1, 3x5]}
  - {name: nbody-images, size: 33x9, backends: [opencl], memory: image}
