# "Why is OpenCV's UMat slower than its Mat?" See docs/studies.md.
defaults:
  size: 2048x1536
  channels: 3
  backends: [openmp, opencv, opencl:gpu, opencv_ocl:gpu]
  allow_absent: true
workloads:
  - name: blur
    operation: gaussian_blur
    params: {ksize: 3, sigma: 3.5}
  - name: mask-blur
    steps:
      - {operation: in_range, params: {low: [0, 64, 64], high: [192, 255, 255]}}
      - {operation: gaussian_blur, params: {ksize: 3, sigma: 3.5}}
