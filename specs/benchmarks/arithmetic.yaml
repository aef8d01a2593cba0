# The f32 arithmetic operations, at sizes that fill a large GPU.
defaults:
  gate: kernel
  backends: [openmp, opencl]
workloads:
  - {operation: fma_peak, size: 3072x1024, params: {depth: 8192}}
  - {operation: dot, size: [16x1048576, 4096x4096, 4194304x4]}
  - {operation: potential, size: 512x512, params: {atoms: 512}}
  - {operation: nbody, size: 128x128}
  - {operation: fft, size: [64x131072, 4096x2048, 65536x128]}
