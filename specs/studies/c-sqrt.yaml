# "Why does a loop over millions of floats gain nothing from my GPU?" See docs/studies.md.
operation: sqrt_mul
size: [2500x2000, 8500x6000]
channels: 1
backends: [openmp, opencl:cpu, opencl:gpu]
allow_absent: true
