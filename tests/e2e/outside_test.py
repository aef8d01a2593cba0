"""Each operation's reference against NumPy and SciPy. An image is an array of doubles, indexed by
row, column and channel."""

import dataclasses
import json
import re

import numpy as np
import png
import pytest
from scipy import ndimage

SEED = 7


@dataclasses.dataclass
class Model:
    function: object
    workload: dict
    inputs: int
    levels: float  # allowed in an integer output, from the real-number definition
    share: float  # allowed in a float output, of its largest magnitude


MODELS = []


def model(operation, *workloads, inputs=1, levels=0, share=1e-6):
    """The function takes the input images, then the workload's `params` by name."""

    def register(function):
        for keys in workloads:
            workload = {"operation": operation, "size": "37x23", "channels": 3, "type": "u8"} | keys
            MODELS.append(Model(function, workload, inputs, levels, share))
        return function

    return register


def each_type(**keys):
    return [{"type": name} | keys for name in ("u8", "u16", "f32")]


@model("copy", *each_type())
def copy(image):
    return image


@model("gaussian_blur", *each_type(params={"ksize": 7, "sigma": 1.5}), levels=1.5)
def gaussian_blur(image, ksize, sigma):
    reach = ksize // 2 / sigma
    return ndimage.gaussian_filter(image, (sigma, sigma, 0), mode="nearest", truncate=reach)


@model("box_blur", *each_type(params={"ksize": 7}), levels=0.5)
def box_blur(image, ksize):
    return ndimage.uniform_filter(image, (ksize, ksize, 1), mode="nearest")


@model("erode", *each_type(params={"ksize": 5}), share=0)
def erode(image, ksize):
    return ndimage.minimum_filter(image, (ksize, ksize, 1), mode="nearest")


@model("dilate", *each_type(params={"ksize": 5}), share=0)
def dilate(image, ksize):
    return ndimage.maximum_filter(image, (ksize, ksize, 1), mode="nearest")


@model("resize", *each_type(params={"to": "24x31", "filter": "bilinear"}), levels=1.5)
def resize(image, to, filter):
    width, height = map(int, to.split("x"))
    factors = (height / image.shape[0], width / image.shape[1], 1)
    return ndimage.zoom(image, factors, order=1, mode="nearest", grid_mode=True)


@model("fma_peak", {"type": "f32", "params": {"depth": 101}}, share=0)
def fma_peak(image, depth):
    chains = (image.astype(np.float32).view(np.uint32) >> 12).astype(np.float32)
    for step in range(depth):
        chains = chains * np.float32(-0.5 if step % 2 else -2) + np.float32(2)
    return chains


@model("dot", {"type": "f32"}, inputs=2)
def dot(a, b):
    return np.einsum("yxc,yxc->y", a, b).reshape(-1, 1)


@model("fft", {"type": "f32", "size": "256x3", "channels": 2})
def fft(image):
    spectrum = np.fft.fft(image[..., 0] + 1j * image[..., 1])
    return np.dstack([spectrum.real, spectrum.imag])


@model("nbody", {"type": "f32", "size": "17x9", "channels": 4, "params": {"softening": 0.1}})
def nbody(image, softening):
    bodies = image.reshape(-1, 4)
    offsets = bodies[:, :3] - image[:, :, None, :3]
    pulls = bodies[:, 3] * ((offsets**2).sum(-1) + softening**2) ** -1.5
    return np.einsum("yxj,yxjc->yxc", pulls, offsets)


@model("potential", {"type": "f32", "channels": 1, "params": {"atoms": 99, "kappa": 1.5}})
def potential(image, atoms, kappa):
    products = np.outer(np.arange(1, atoms + 1), [0xDB4F0B91, 0xBBE05633, 0xA0F2EC75, 0x89E18285])
    shares = (products % 2**32 >> 9) / 2**23
    charges = (1 + shares[:, 3]) / 2 * (-1) ** np.arange(atoms)
    y, x = (np.indices(image.shape[:2]) + 0.5) / 2 ** np.ceil(np.log2(max(image.shape)))
    offsets = np.dstack([x, y, image])[:, :, None] - shares[:, :3]
    r = np.hypot(np.linalg.norm(offsets, axis=-1), 1 / 16)
    return np.exp(-kappa * r) / r @ charges


@model("sobel", *each_type(params={"axis": "x"}), {"params": {"axis": "y"}})
def sobel(image, axis):
    planes = image.transpose(2, 0, 1)
    return np.dstack([ndimage.sobel(plane, "yx".index(axis), mode="nearest") for plane in planes])


@model("median", *each_type(params={"ksize": 5}), {"params": {"ksize": 3}}, share=0)
def median(image, ksize):
    return ndimage.median_filter(image, (ksize, ksize, 1), mode="nearest")


TAPS = [[-0.7, 1.9, 0.4, -0.3], [0.6, -1.1, 0.5, -0.2], [0.1, 0, -0.3, 0.2]]


@model("convolve", *each_type(params={"taps": TAPS}), levels=1)
def convolve(image, taps):
    sums = ndimage.correlate(image, np.atleast_3d(taps), mode="nearest")
    is_float = (image != image.round()).any()
    return sums if is_float else sums.clip(0, 255 if image.max() <= 255 else 65535)


@model("rgb_to_gray", *each_type(), {"channels": 4}, levels=0.87)
def rgb_to_gray(image):
    return image[..., :3] @ [0.299, 0.587, 0.114]


@model(
    "in_range",
    {"params": {"low": [10, 20, 30], "high": [200, 210, 220]}},
    {"type": "f32", "params": {"low": 0.125, "high": 0.875}},
)
def in_range(image, low, high):
    return 255 * ((image >= low) & (image <= high)).all(axis=2)


@model("sqrt_mul", {"type": "f32", "params": {"scale": -1.7}})
def sqrt_mul(image, scale):
    return np.sqrt(image) * scale


@model("vector_mix", {"type": "f32"}, inputs=2)
def vector_mix(a, b):
    return np.square(a + b) * a / 2


@model("transpose", *each_type())
def transpose(image):
    return image.swapaxes(0, 1)


@model("histogram", {})
def histogram(image):
    counts = [np.histogram(plane, 256, (0, 256))[0] for plane in image.transpose(2, 0, 1)]
    return np.stack(counts, axis=1)[np.newaxis]


def read_image(path, channels):
    if path.suffix == ".png":
        _, height, rows, about = png.Reader(bytes=path.read_bytes()).read()
        return np.array(list(rows), float).reshape(height, -1, about["planes"])
    kind, size, _, samples = path.read_bytes().split(b"\n", 3)
    rows = np.frombuffer(samples, "<f4").astype(float).reshape(int(size.split()[1]), -1)[::-1]
    if kind == b"PF":
        return rows.reshape(len(rows), -1, 3)
    return rows.reshape(len(rows), channels, -1).transpose(0, 2, 1)


@pytest.mark.parametrize("subject", MODELS, ids=lambda m: "{operation}-{type}".format(**m.workload))
def test_the_reference_agrees(pixelgate, subject):
    shape = {key: subject.workload[key] for key in ("size", "channels", "type")}
    # An operation's further inputs have the seeds that follow.
    copies = [{"operation": "copy", "seed": SEED + i} | shape for i in range(subject.inputs)]
    defaults = {"backends": ["reference"], "iterations": 0}
    workloads = [*copies, subject.workload | {"name": "subject", "seed": SEED}]
    suite = json.dumps({"defaults": defaults, "workloads": workloads})
    cases = pixelgate("run", pixelgate.write("s.yaml", suite), "--save-images").expect(0).cases
    *inputs, output = [pixelgate.folder / "pixelgate-out" / case["output"] for case in cases]

    images = [read_image(path, shape["channels"]) for path in inputs]
    expected = np.atleast_3d(subject.function(*images, **subject.workload.get("params", {})))
    actual = read_image(output, expected.shape[2])
    allowed = subject.share * abs(expected).max() if shape["type"] == "f32" else subject.levels
    assert actual.shape == expected.shape
    assert abs(actual - expected).max() <= allowed


def test_every_operation_has_a_model(pixelgate):
    operations = re.findall(r"(?m)^(\w+)", pixelgate("operations").expect(0).stdout)
    assert set(operations) == {subject.workload["operation"] for subject in MODELS}
