# "Where does a GPU win, then?" See docs/studies.md.
defaults:
  backends: [openmp, opencl:gpu]
  allow_absent: true
workloads:
  - operation: potential
    size: 512x512
    variant: [plain, tuned]
  - operation: nbody
    size: 128x64
  - operation: transpose
    size: 2048x2048
    channels: 1
    type: f32
  - operation: fft
    size: 1024x1024
