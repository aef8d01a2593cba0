# A tuned program is built for each type, channel count and window up to 5x5, and beyond that for
# each height; a GPU has one for u8 up to 7x7.
# No window is symmetrical, so that a mirrored or shifted one shows.
x-types: &types [u8, u16, f32]
x-taps:
  - &five
    [[0.025, 0.004, 0.067, 0.037, 0.056],
     [0.068, 0.056, 0.071, 0.032, 0.062],
     [0.035, 0.072, 0.068, 0.009, 0.012],
     [0.018, 0.074, 0.035, 0.049, 0.025],
     [0.04, 0.031, 0.028, 0.046, 0.046]]
  - &even [[-0.7, 1.9, 0.4, -0.3], [0.6, -1.1, 0.5, -0.2]]
  # Half of the sums are ties.
  - &ties [[0.5, 0.5]]
  # Too large for floats to sum u8 exactly.
  - &huge [[900.3, -899.9], [-700.77, 701.31]]
  - &tall
    [[-0.017, -0.036, 0.005, -0.028, -0.041, 0.006],
     [0.079, 0.062, 0.057, -0.019, 0.025, -0.011],
     [-0.026, -0.035, -0.02, 0.08, 0.066, 0.063],
     [0.062, -0.023, -0.007, 0.038, 0.052, 0.07],
     [0.073, -0.038, 0.035, 0.044, 0.021, -0.025],
     [0.016, -0.037, 0.081, 0.071, 0.027, -0.008],
     [0.077, 0.03, 0.074, 0.069, 0.021, 0.008],
     [0.034, 0.01, -0.027, -0.007, 0.064, -0.044]]
  - &six [[0.3, -0.2, 0.1, 0.4, 0.2, -0.1], [0.05, 0.15, -0.25, 0.1, 0.2, 0.05]]
  - &long
    - &row [0.04, 0.02, 0.02, 0.04, -0.02, 0.02, 0.06, 0.02, 0.02, 0.02, 0.02, 0.06, -0.02, 0.02, 0.04,
            0.04, 0.06, 0.02, 0.02, 0.06, 0.06, 0.04, 0.04, 0.04, 0.02, 0.06, 0.02, 0.02, 0.04, 0.02, 0.02]
  # Its taps sum to far more than one, so it is for floats.
  - &largest [*row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row,
              *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row,
              *row, *row, *row]

defaults:
  operation: convolve
  iterations: 0
  backends: [openmp, opencl]

workloads:
  # Heights lie around the rows that are computed together, and widths around the 512 elements of
  # a GPU's group and of a strip of CPU code, and around the 241 and 256 of a tile.
  - name: convolve-shapes
    size: [1x1, 2x2, 1x37, 37x1, 9x3, 10x4, 16x5, 80x15, 81x16, 85x17, 86x7, 171x8, 176x9, 347x3]
    params: {taps: {sweep: [*five, *tall]}}

  - &deep
    name: convolve-types
    size: [3x2, 96x9, 131x17]
    type: *types
    channels: 2
    input: [noise, extremes]
    params: {taps: *even}
  - {<<: *deep, name: convolve-long, size: [3x2, 131x17], channels: 4, params: {taps: *long}}
  - {<<: *deep, name: convolve-default, type: u8, channels: 4, params: {}, offset: 1, row_padding: 3}

  - name: convolve-rounding
    size: 67x9
    channels: 1
    input: [noise, gradient]
    params: {taps: {sweep: [*ties, *huge, *six]}}
  - {name: convolve-deep-ties, size: 67x9, type: u16, channels: 1, params: {taps: *ties}}

  - {name: convolve-largest, size: [1x1, 13x11, 97x37], type: f32, params: {taps: *largest}}

  - {name: convolve-plain, variant: plain, size: [1x1, 33x9], type: [u8, u16], params: {taps: *tall}}
  - {name: convolve-images, backends: [opencl], memory: image, size: 33x9, type: f32, channels: 4}

  - name: convolve-isa
    backends: [openmp]
    isa: [baseline, avx2, avx512, neon]
    size: [3x2, 211x11]
    type: *types
    params: {taps: {sweep: [*huge, *tall]}}
