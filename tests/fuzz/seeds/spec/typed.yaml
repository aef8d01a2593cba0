x-small: &small {size: 64 × 48, channels: "1", type: [u8, f32]}
defaults: {threshold: 5%, timeout: 2min, gate: {sweep: [kernel, [kernel, build]]}}
workloads:
  - <<: *small
    operation: convolve
    params: {taps: [[0.25, .5, 0.25], [-1, 0, 1], [0, 1e-1, 0]]}
    tolerance: {abs: 1, rel: 0.01, ulp: 2, bias: 0.25}
  - {operation: resize, input: photo.jpg, params: {to: 50%, filter: box}, local_size: [8x8, auto]}
---
size: 1080p
cache: cold
backends: [openmp, opencl:gpu]
steps:
  - {operation: in_range, params: {low: [1, 2, 3], high: 200}}
  - {operation: gaussian_blur, params: {ksize: 3, sigma: 3.5}}
  - transpose
