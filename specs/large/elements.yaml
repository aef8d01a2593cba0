# Past 2^31 elements and 2^32 bytes, where 32-bit indices wrap. A case holds up to six images at once.
defaults:
  iterations: 0
  backends: [openmp, opencl]
  timeout: 20min
  type: u8
  channels: 1

workloads:
  - name: past-2e31-elements
    operation: [copy, gaussian_blur, resize]
    size: 65537x32771
    variant: [tuned, plain]

  - name: past-2e31-wide-window
    operation: gaussian_blur
    size: 21851x32771
    channels: 3
    params: {ksize: 7}

  - name: past-2e31-output
    operation: resize
    size: 1021x509
    params: {to: 65537x32771}

  - name: past-2e31-long-window
    operation: resize
    size: 65537x32771
    params: {to: 7x5, filter: area}

  - name: past-2e32-bytes
    operation: [copy, gaussian_blur, resize]
    size: 32771x32771
    type: f32

  # Few elements, in rows that lie far apart.
  - name: past-2e32-padded
    operation: [copy, gaussian_blur, resize]
    size: 67x4099
    row_padding: 1048576
    variant: [tuned, plain]

  - name: many-rows
    operation: [copy, gaussian_blur]
    size: 3x16777259

  - name: longest-row
    operation: copy
    size: 2147483647x1

  - &arithmetic
    name: past-2e32-arithmetic
    operation: [dot, fft]
    size: 64x4099
    type: f32
    channels: 2
    row_padding: 262144
    variant: [tuned, plain]
  - {<<: *arithmetic, operation: [fma_peak, potential], channels: 1}
  - {<<: *arithmetic, operation: nbody, size: 2x4099, channels: 4}

  - {name: past-2e32-stencil, operation: sobel, size: 67x4099, row_padding: 1048576}
  - name: past-2e32-tile
    operation: convolve
    size: 67x4099
    row_padding: 1048576
    params: {taps: [[0.1, 0.2, -0.3, 0.4, 0.5, -0.6, 0.3, 0.4]]}
  - &far {name: past-2e32-rows, operation: [box_blur, erode], params: {ksize: [3, 17]}, size: 67x4099, row_padding: 1048576}
  - {<<: *far, operation: [histogram, in_range, median, rgb_to_gray, transpose], params: {}, channels: 3}
