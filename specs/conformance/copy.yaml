# The tuned kernel is one program for every type and channel count; the plain one is a program each.
defaults:
  operation: copy
  iterations: 0
  backends: [openmp, opencl]

workloads:
  - name: copy-shapes
    size: [1x1, 2x1, 1x2, 3x3, 1x67, 67x1, 7x5, 13x11, 31x7, 32x8, 33x9, 127x61]
    type: [u8, u16, f32]
    channels: [1, 2, 3, 4]
    variant: [tuned, plain]
    input: [noise, extremes]

  # Around a span of 16 bytes, a CPU's vectors, a GPU's group (4096) and a CPU device's item (65536).
  - name: copy-widths
    size: [15x1, 16x1, 17x1, 19x1, 20x1, 21x1, 63x1, 64x1, 65x1, 2047x1, 2048x1, 2049x1, 4095x1,
           4096x1, 4097x1, 65535x1, 65536x1, 65537x1, 4095x3, 4096x3, 4097x3, 65537x3]
    type: u8
    channels: 1
    offset: [0, 1]
    row_padding: [0, 3]

  # From 4 MiB, CPU code streams whole cache lines and stores the rows' ends apart.
  - name: copy-streamed
    size: 1031x1361
    type: u8
    channels: 3
    offset: [0, 1]
    row_padding: [0, 5]
    threads: 2
    isa: [baseline, avx2, avx512, neon]

  - name: copy-threads
    size: [1x1, 65537x2, 1021x1031]
    type: u8
    channels: 1
    backends: [openmp]
    threads: [1, 2, 3, 7]
