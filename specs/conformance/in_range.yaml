# The ends are arguments, so only types, channels and variants cost a program.
x-params:
  u8: &u8 {low: [10, 20, 30], high: [200, 210, 220]}
  u16: &u16 {low: 7000, high: 60000}
  f32: &f32 {low: 0.1, high: 0.9}

defaults:
  operation: in_range
  iterations: 0
  backends: [openmp, opencl]
  size: [1x1, 17x1, 127x61]
  type: u8
  channels: 3

workloads:
  - {name: range-u8, channels: [1, 2, 4], params: {low: 30, high: 220}}
  - {name: range-colors, params: *u8}
  - {name: range-alpha, channels: 4, params: {low: [0, 1, 2, 128], high: [252, 253, 254, 255]}}
  - {name: range-u16, type: u16, channels: [1, 2, 3, 4], params: *u16}
  - {name: range-f32, type: f32, channels: [1, 3, 4], params: *f32}

  # Ends that are met exactly, that lie between levels or outside the type, and that hold no level.
  - name: range-ends
    size: 127x61
    channels: [1, 3]
    input: [noise, extremes]
    params: {low: {sweep: [-3, 0, 0.5]}, high: {sweep: [0.75, 254.5, 255, 300]}}
  - {name: range-above, size: 127x61, input: extremes, params: {low: 256, high: 300}}
  - {name: range-zero, size: 127x61, type: f32, channels: 1, input: extremes, params: {low: 0, high: 0}}

  - name: range-isa
    size: [63x1, 131x35]
    channels: [1, 2, 3, 4]
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]

  - &layout {name: range-layout, size: [3x5, 131x9], offset: 1, row_padding: [0, 3], params: *u8}
  - {<<: *layout, name: range-layout-u16, type: u16, params: *u16}
  - {<<: *layout, name: range-layout-f32, type: f32, params: *f32}

  - {name: range-plain, variant: plain, params: *u8}
  - {name: range-image, backends: [opencl], memory: image, type: f32, channels: 4, params: *f32}

  # From 4 MiB, CPUs stream whole cache lines.
  - {name: range-streamed, size: 2063x2039, channels: 1, row_padding: [0, 5], threads: 2}
