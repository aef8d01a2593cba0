- operation: gaussian_blur
  size: 640x480
  build_options: -I . -DX=1
  kernel:
    source: blur.cl
    defines: {RADIUS: ksize / 2, PIXEL: uchar, GAIN: -sigma * 1.5}
    tables: {taps: {float: [0.25, 0.5, 0.25]}}
    scratch: {middle: width * height * 4}
    passes:
      - {entry: down, args: [input, middle, taps, [width, height]], global_size: [width / 4, 2]}
      - entry: along
        args: [middle, output, {local: (local_width + ksize - 1) * 4}, {uint: pitch % 7}]
        local_size: 16
- input: photo.jpg
  golden: photo.jpg
  kernel: {source: blur.cl, entry: blur, args: [input, output, {float2: [1, 2]}]}
