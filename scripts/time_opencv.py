#!/usr/bin/env python3
"""Times the rows of specs/peers.yaml in OpenCV's Python package, for `benchmark_peers.py --times`.

It is for machines whose best OpenCV has no C++ headers. Unlike the backends, it neither checks the
outputs nor proves where the work ran. It prints a header, then NAME SIZE cCHANNELS MICROSECONDS.
"""

import argparse
import importlib
import os
import statistics
import sys
import time
from typing import Any, Callable, Iterator

SIZES = ["549x412", "2048x1536", "7680x4320"]
THOUSANDTHS = [
    [21, 64, 13, 47, 36],
    [58, 9, 72, 27, 44],
    [31, 69, 52, 18, 61],
    [6, 42, 34, 75, 23],
    [55, 16, 66, 39, 22],
]
LEAST_TURNS = 5
TURN_NS = 1_000_000

Filter = Callable[[Any, Any], Any]  # from an input and an output, or None, to the output


def rows(cv2: Any, numpy: Any, width: int, height: int) -> Iterator[tuple[str, int, Filter]]:
    border = {"borderType": cv2.BORDER_REPLICATE}
    taps = numpy.array(THOUSANDTHS, numpy.float32) / 1000
    two_thirds = round(width * 2 / 3), round(height * 2 / 3)

    def resize(size: tuple[int, int], interpolation: int) -> Filter:
        return lambda a, out: cv2.resize(a, size, dst=out, interpolation=interpolation)

    def gaussian(side: int, sigma: float) -> Filter:
        # Unless told that the image is isolated, it maps a UMat to the host to find out.
        isolated = cv2.BORDER_REPLICATE | cv2.BORDER_ISOLATED
        return lambda a, out: cv2.GaussianBlur(a, (side, side), sigma, dst=out, borderType=isolated)

    def median(side: int) -> Filter:
        return lambda a, out: cv2.medianBlur(a, side, dst=out)

    yield "gauss3", 1, gaussian(3, 3.5)
    yield "gauss3", 3, gaussian(3, 3.5)
    yield "gauss15", 3, gaussian(15, 3)
    yield "box5", 3, lambda a, out: cv2.blur(a, (5, 5), dst=out, **border)
    yield "convolve5", 3, lambda a, out: cv2.filter2D(a, -1, taps, dst=out, **border)
    yield "sobel", 1, lambda a, out: cv2.Sobel(a, cv2.CV_16S, 1, 0, dst=out, **border)
    yield "median3", 1, median(3)
    yield "median3", 3, median(3)
    yield "median5", 1, median(5)
    yield "dilate3", 3, lambda a, out: cv2.dilate(a, None, dst=out)
    yield "rgb_to_gray", 3, lambda a, out: cv2.cvtColor(a, cv2.COLOR_RGB2GRAY, dst=out)
    yield "in_range", 3, lambda a, out: cv2.inRange(a, (10, 20, 30), (200, 210, 220), dst=out)
    yield "transpose", 3, lambda a, out: cv2.transpose(a, dst=out)
    yield "histogram", 1, lambda a, out: cv2.calcHist([a], [0], None, [256], [0, 256], hist=out)
    yield "resize_area", 3, resize((400, 400), cv2.INTER_AREA)
    yield "resize_linear", 3, resize(two_thirds, cv2.INTER_LINEAR)


def time_ns(apply: Filter, image: Any, finish: Callable[[], None], budget_s: float) -> float:
    """As Pixelgate does: the median over turns of whole calls that last a millisecond or more."""
    output = apply(image, None)

    def turn(calls: int) -> float:
        start = time.perf_counter_ns()
        for _ in range(calls):
            apply(image, output)
        finish()
        return (time.perf_counter_ns() - start) / calls

    finish()
    calls = int(TURN_NS / turn(1)) + 1
    samples: list[float] = []
    while len(samples) < LEAST_TURNS or sum(samples) * calls < budget_s * 1e9:
        samples.append(turn(calls))
    return statistics.median(samples)


def size_of(text: str) -> tuple[int, int]:
    width, height = map(int, text.split("x"))
    if min(width, height) < 2:
        raise ValueError(text)
    return width, height


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("where", choices=["cpu", "opencl"],
                        help="`opencl` is the T-API, on the device of OPENCV_OPENCL_DEVICE")
    parser.add_argument("sizes", nargs="*", type=size_of, default=list(map(size_of, SIZES)),
                        metavar="WxH")
    parser.add_argument("--seconds", type=float, default=0.1, help="to spend on each row")
    options = parser.parse_args()
    # The loader that Pixelgate uses; OpenCV would try libOpenCL.so first, which may be another.
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")
    try:
        cv2, numpy = map(importlib.import_module, ["cv2", "numpy"])
    except ImportError as problem:
        sys.exit(f"{problem}; install opencv-python-headless")
    on_device = options.where == "opencl"
    cv2.ocl.setUseOpenCL(on_device)
    if cv2.ocl.useOpenCL() != on_device:
        sys.exit("this OpenCV has no OpenCL device")
    place = cv2.ocl.Device.getDefault().name() if on_device else f"{cv2.getNumThreads()} threads"
    print(f"# OpenCV {cv2.__version__}, {place}, IPP {cv2.ipp.useIPP()}")
    for width, height in options.sizes:
        noise = numpy.random.default_rng(0).integers(256, size=(height, width, 3), dtype="uint8")
        images = {1: noise[..., 0].copy(), 3: noise}
        for name, channels, apply in rows(cv2, numpy, width, height):
            image = cv2.UMat(images[channels]) if on_device else images[channels]
            ns = time_ns(apply, image, cv2.ocl.finish if on_device else lambda: None,
                         options.seconds)
            print(f"{name} {width}x{height} c{channels} {ns / 1000:.1f}", flush=True)


if __name__ == "__main__":
    main()
