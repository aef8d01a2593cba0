# Pixelgate's kernels beside the other libraries', on whichever of them this machine has. A row's
# backends run one after the other, on the same input. scripts/benchmark_peers.py makes the tables.
defaults:
  size: [549x412, 2048x1536, 7680x4320]
  channels: 3
  backends: [openmp, opencl, opencv, opencv_ocl, imagemagick, vips, npp]
  allow_absent: true
  memory: pinned
  gate: kernel
workloads:
  - &copy {name: copy, operation: copy, channels: [1, 3]}
  - &gauss3 {name: gauss3, operation: gaussian_blur, channels: [1, 3], params: {ksize: 3, sigma: 3.5}}
  - &gauss15 {name: gauss15, operation: gaussian_blur, params: {ksize: 15, sigma: 3}}
  - &box5 {name: box5, operation: box_blur, params: {ksize: 5}}
  - &convolve5
    name: convolve5
    operation: convolve
    params:
      taps:
        - [0.021, 0.064, 0.013, 0.047, 0.036]
        - [0.058, 0.009, 0.072, 0.027, 0.044]
        - [0.031, 0.069, 0.052, 0.018, 0.061]
        - [0.006, 0.042, 0.034, 0.075, 0.023]
        - [0.055, 0.016, 0.066, 0.039, 0.022]
  - &sobel {name: sobel, operation: sobel, channels: 1, params: {axis: x}}
  # ImageMagick takes seconds for a median, and libvips 8.14 gets that of 5x5 wrong (docs/peers.md).
  - &median3
    name: median3
    operation: median
    channels: [1, 3]
    params: {ksize: 3}
    backends: [openmp, opencl, opencv, opencv_ocl, vips, npp]
  - &median5
    name: median5
    operation: median
    channels: 1
    params: {ksize: 5}
    backends: [openmp, opencl, opencv, opencv_ocl, npp]
  - &dilate3 {name: dilate3, operation: dilate, params: {ksize: 3}}
  - &gray {name: rgb_to_gray, operation: rgb_to_gray}
  - &in_range {name: in_range, operation: in_range, params: {low: [10, 20, 30], high: [200, 210, 220]}}
  - &transpose {name: transpose, operation: transpose}
  - &histogram {name: histogram, operation: histogram, channels: 1}
  - &area {name: resize_area, operation: resize, params: {to: 400x400, filter: area}}
  - &linear {name: resize_linear, operation: resize, params: {to: 66.667%, filter: bilinear}}
  # Each library on an input where its Lanczos agrees with the reference.
  - &lanczos
    name: resize_lanczos
    operation: resize
    params: {to: 66.667%, filter: lanczos3}
    input: muted
    backends: [openmp, opencl, imagemagick, vips]
  - {<<: *lanczos, input: gradient, backends: [npp]}

  # Threads must never be slower than one.
  - {<<: *copy, backends: [openmp], threads: 1}
  - {<<: *gauss3, backends: [openmp], threads: 1}
  - {<<: *gauss15, backends: [openmp], threads: 1}
  - {<<: *box5, backends: [openmp], threads: 1}
  - {<<: *convolve5, backends: [openmp], threads: 1}
  - {<<: *sobel, backends: [openmp], threads: 1}
  - {<<: *median3, backends: [openmp], threads: 1}
  - {<<: *median5, backends: [openmp], threads: 1}
  - {<<: *dilate3, backends: [openmp], threads: 1}
  - {<<: *gray, backends: [openmp], threads: 1}
  - {<<: *in_range, backends: [openmp], threads: 1}
  - {<<: *transpose, backends: [openmp], threads: 1}
  - {<<: *histogram, backends: [openmp], threads: 1}
  - {<<: *area, backends: [openmp], threads: 1}
  - {<<: *linear, backends: [openmp], threads: 1}
  - {<<: *lanczos, backends: [openmp], threads: 1}
