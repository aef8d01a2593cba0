defaults:
  operation: rgb_to_gray
  iterations: 0
  backends: [openmp, opencl]
  type: [u8, u16, f32]
  channels: [3, 4]

workloads:
  - name: gray-shapes
    size: [1x1, 1x67, 17x1, 127x61]
    input: [noise, extremes]

  - name: gray-isa
    size: [63x1, 131x35]
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]

  # Rows that start anywhere: shorter than a GPU's step, and longer than a CPU's vector.
  - name: gray-layout
    size: [3x5, 19x7, 131x9]
    channels: 3
    offset: 1
    row_padding: [0, 3]

  - name: gray-plain
    size: [1x1, 33x9]
    channels: 3
    variant: plain

  - name: gray-modes
    size: 67x9
    type: u8
    channels: 4
    backends: [opencl]
    memory: [mapped, image]

  - name: gray-groups
    size: [1x1, 4099x9]
    type: u8
    channels: 3
    backends: [opencl]
    local_size: 3x5

  # From 4 MiB, CPUs stream whole cache lines.
  - name: gray-streamed
    size: 1031x1021
    type: f32
    channels: 3
    row_padding: [0, 5]
    threads: 2
