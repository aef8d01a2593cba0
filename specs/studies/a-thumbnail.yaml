# "Do more threads, or OpenCL, make my thumbnails faster?" See docs/studies.md.
defaults:
  operation: resize
  backends: [openmp, imagemagick, opencl:gpu]
  allow_absent: true
workloads:
  - name: thumbnail
    input: ../photo.jpg
    params: {to: 248x186, filter: box}
  - name: megapixel
    size: 1152x864
    channels: 3
    input: muted # ImageMagick clamps between its passes, which only this pattern does not show
    params: {to: 400x300, filter: lanczos3}
