# "Why is OpenCV's UMat slower than its Mat?" See docs/studies.md.
defaults: {size: 2048x1536, allow_absent: true}
workloads:
  - name: blur
    operation: gaussian_blur
    params: {ksize: 3, sigma: 3.5}
    channels: [3, 1]
    backends: [openmp, opencv, opencl:gpu, opencv_ocl:gpu]
  - name: mask-blur # the one channel comes from in_range, and stays on the device
    channels: 3
    steps:
      - {operation: in_range, params: {low: 64, high: 192}}
      - {operation: gaussian_blur, params: {ksize: 3, sigma: 3.5}}
    backends: [openmp, opencl:gpu]
