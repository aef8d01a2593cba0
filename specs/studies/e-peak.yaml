# "Why do I get a fraction of my GPU's advertised FLOP/s?" See docs/studies.md.
defaults:
  channels: 1
  backends: [openmp, opencl:gpu]
  allow_absent: true
workloads:
  - operation: vector_mix
    size: 4096x4096
  - operation: dot
    size: 4096x4096
  - operation: fma_peak
    size: 1024x1024
