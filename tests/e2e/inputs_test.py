"""Files as people save and type them, and input past the stated limits."""

import json
import os
import resource
import struct
import subprocess

import png
import pytest
from conftest import SANITIZED
from probe import PROBE

CAP_BYTES, CAP_CPU_S = 1 << 30, 20
MEMORY_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")

TYPED = """\
# as typed
x-small: &small {SIZE: 64 × 48, Channels: "1"}
workloads:
  - <<: *small
    name: Größe
    Operation: CONVOLVE
    params:
      TAPS:
        - ["0.25", .5, +2.5e-1]
---
size: 4K
Steps: [IN_RANGE, {Operation: gaussian_blur, Params: {SIGMA: '3.50'}}]
"""
TYPED_IDS = [
    "Größe/64x48x1-u8/taps=0.25+0.5+0.25/openmp",
    "pipeline/3840x2160x3-u8/steps=in_range_gaussian_blur+sigma3.5/openmp",
]


def ids(pixelgate, *specs, env=None):
    return pixelgate("list", *specs, "--backend", "openmp", env=env).expect(0).stdout.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_spec_as_typed_and_saved(pixelgate, encoding):
    mark = "\ufeff" if "16" in encoding else ""
    path = pixelgate.write("Prüfung 1/画像.yaml", "")
    path.write_bytes((mark + TYPED.replace("\n", "\r\n")).encode(encoding))
    assert ids(pixelgate, path.parent) == TYPED_IDS


def test_a_decimal_comma_and_a_dotless_i_in_the_locale_change_nothing(pixelgate):
    locales = {"LOCPATH": str(pixelgate.folder), "LC_ALL": "tr_TR"}
    subprocess.run(
        ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", pixelgate.folder / "tr_TR"], check=True
    )
    assert subprocess.check_output(["locale", "decimal_point"], env=locales) == b",\n"
    assert ids(pixelgate, pixelgate.write("typed.yaml", TYPED), env=locales) == TYPED_IDS
    spec = pixelgate.spec(params={"sigma": 3.5}, backends="openmp")
    assert "/sigma=3.5/" in pixelgate("run", spec, env=locales).expect(0).case["id"]


@pytest.mark.parametrize("taps", ["[1 2 1]", "1, 2, 1", "[1/4, 2/4, 1/4]", "[0.5f]", "[−1, 0, 1]"])
def test_taps_in_another_notation_are_refused(pixelgate, taps):
    spec = pixelgate.write("s.yaml", f"operation: convolve\nsize: 8x8\nparams:\n  taps: {taps}")
    assert "taps takes plain decimals, as in" in pixelgate("check", spec).expect(2).stderr


def test_a_baseline_that_windows_saved_is_the_same_baseline(pixelgate):
    spec = pixelgate.spec(operation="copy", backends="openmp")
    pixelgate("record", spec).expect(0)
    before, path = pixelgate.baseline, pixelgate.baseline_path
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    pixelgate("record", pixelgate.spec("more.yaml", operation="transpose", backends="openmp"))
    assert before["cases"].items() < pixelgate.baseline["cases"].items()


def test_an_image_of_another_encoder_keeps_its_samples(pixelgate):
    rows = [[(y * 7919 + x * 257) % 65536 for x in range(2 * 9)] for y in range(7)]
    with open(pixelgate.folder / "grå bild.png", "wb") as file:
        png.Writer(9, 7, greyscale=True, alpha=True, bitdepth=16, interlace=True).write(file, rows)
    spec = pixelgate.spec(operation="copy", size=None, input="grå bild.png", backends="openmp")
    case = pixelgate("run", spec, "--save-images").expect(0).case
    saved = png.Reader(bytes=(pixelgate.folder / "pixelgate-out" / case["output"]).read_bytes())
    assert [list(row) for row in saved.read()[2]] == rows


def capped(pixelgate, *arguments):
    """A sanitizer's shadow memory takes more addresses than any cap."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (CAP_CPU_S, CAP_CPU_S))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))

    return pixelgate.finish(pixelgate.start(*arguments, preexec_fn=cap))


COPY = "operation: copy\nsize: 8x8\n"
PAST_LIMITS = {
    "limit of 32 levels": "[" * 100_000,
    "limit of 4000000 values": "- &a [1, 1]\n" + "- &a [*a, *a, *a, *a]\n" * 40,
    "limit of 1000000 cases": f"{COPY}seed: &a {list(range(1000))}\noffset: *a\nwarmup: *a",
    "sweep of seed is over the limit": f"{COPY}seed: [{'1,' * 1_000_001}]",
    "limit of 100 problems": f"[{'{a: 1},' * 100_000}]",
    "a row is over the limit": "operation: copy\nsize: 2000000000x2000000000",
    "claims a size of 40000x40000": "operation: copy\ninput: vast.pgm",
    "truncated PFM": "operation: copy\ninput: cut.pfm",
    "1 to 1024 numbers": f"operation: convolve\nsize: 8x8\nparams: {{taps: {[0] * 1025}}}",
    "1 to 16 steps": f"size: 8x8\nsteps: {['copy'] * 17}",
}


@pytest.mark.parametrize("cause", PAST_LIMITS)
def test_a_spec_past_a_limit_is_refused_under_a_cap(pixelgate, cause):
    pixelgate.write("vast.pgm", "P5 40000 40000 255\n")
    (pixelgate.folder / "cut.pfm").write_bytes(b"PF 30000 30000 -1\n" + struct.pack("<f", 1))
    spec = pixelgate.write("spec.yaml", PAST_LIMITS[cause])
    said = capped(pixelgate, "check", spec).expect(2).stderr
    assert cause in said and said.count("\n") <= 101


def test_real_use_is_within_the_limits(pixelgate):
    spec = pixelgate.spec(size=["8k", "30000x30000"], seed=list(range(50_000)), backends="openmp")
    assert "100000 workloads" in capped(pixelgate, "check", spec).expect(0).stdout


@pytest.mark.parametrize(
    "arguments", [["check"], ["report"], ["history"], ["run", "spec.yaml", "--expect"]]
)
def test_a_vast_file_is_refused_unread(pixelgate, arguments):
    pixelgate.spec()
    os.truncate(pixelgate.write("vast", ""), 5 << 30)
    assert "vast is larger than the limit" in capped(pixelgate, *arguments, "vast").expect(2).stderr


VAST = "1000000x1000000"


@pytest.mark.parametrize(
    "keys",
    [
        {"operation": "copy", "size": VAST},
        {"steps": [{"operation": "resize", "params": {"to": to}} for to in [VAST, "8x8"]]},
        {"operation": "invert", "size": "1024x1024", "cache": "cold", "threads": 1},
    ],
)
def test_a_workload_too_big_for_memory_is_skipped_and_the_next_runs(pixelgate, keys):
    """One copy of the pack's scratch memory would fit; a cold cache takes 128 or more."""
    defaults = {"size": "8x8", "backends": "openmp", "iterations": 0}
    suite = {"defaults": defaults, "workloads": [keys, {"operation": "transpose"}]}
    spec = pixelgate.write("spec.yaml", json.dumps(suite))
    scratch = {"PROBE_SCRATCH": str(MEMORY_BYTES // 32)}
    large, small = pixelgate("run", spec, *PROBE, env=scratch).expect(0).cases
    assert (large["status"], small["status"]) == ("skip", "pass")
    assert "MiB more memory" in large["reason"]
