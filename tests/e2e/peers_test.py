"""The backends of other libraries. Each test is skipped where its library was not found."""

import re
import shutil
import subprocess
import sys

import pytest

from conftest import BUILD, SOURCE
from probe import pack

MODULES = BUILD / "lib/pixelgate/backends"
PEERS = ["imagemagick", "npp", "opencv", "opencv_ocl", "vips"]
EVERYWHERE = set("copy gaussian_blur box_blur convolve median erode dilate resize rgb_to_gray "
                 "transpose".split())
ARITHMETIC = set("sobel in_range histogram sqrt_mul vector_mix dot".split())


def needs(peer):
    return pytest.mark.skipif(not (MODULES / f"{peer}.so").exists(), reason=f"{peer} is not built")


def on(peer, *values):
    return pytest.param(peer, *values, marks=needs(peer), id=peer)


@pytest.mark.parametrize("peer, library, operations, filters", [
    on("opencv", "OpenCV", EVERYWHERE | ARITHMETIC | {"fft"}, 4),
    on("imagemagick", "ImageMagick", EVERYWHERE, 6),
    on("vips", "libvips", EVERYWHERE | ARITHMETIC, 6),
    on("npp", "NPP", EVERYWHERE | ARITHMETIC - {"dot"}, 5),
])
def test_it_agrees_with_the_references(pixelgate, peer, library, operations, filters):
    spec = SOURCE / "tests/fixtures/peers/operations.yaml"
    outcome = pixelgate("run", spec, "--backend", peer)
    if "CUDA finds no GPU" in outcome.stdout:
        pytest.skip("there is no NVIDIA GPU")
    cases = outcome.expect(0).cases
    passed = [case for case in cases if case["status"] == "pass"]
    assert {case["operation"] for case in passed} == operations
    assert len({case["params"].get("filter") for case in passed} - {None}) == filters
    assert all(library in case["reason"] for case in cases if case not in passed)
    assert re.match(library + r" \d+\.\d+", cases[0]["driver"])


@pytest.mark.parametrize("peer", [on("opencv"), on("imagemagick"), on("vips")])
def test_it_is_timed_gated_and_keeps_to_one_thread(pixelgate, peer):
    spec = pixelgate.spec(size="300x400", backends=[peer], threads=1, iterations=2, rounds=1)
    case = pixelgate("record", spec).expect(0).case
    assert case["threads"] == 1 and case["time_ns"]["kernel"] > 0
    assert list(pixelgate.baseline["cases"]) == [case["id"]]


@pytest.mark.parametrize("peer", [on("imagemagick"), on("vips")])
def test_a_clamping_library_is_checked_where_nothing_overshoots(pixelgate, peer):
    def run(code, **keys):
        spec = pixelgate.spec(operation="resize", params={"to": "80%", "filter": "lanczos3"},
                              backends=[peer], **keys)
        return pixelgate("run", spec).expect(code).case

    assert "use `input: muted`" in run(3, input="extremes")["reason"]
    allowed = run(0, input="muted")["departure"]
    assert "clamps" in allowed["how"]
    assert run(1, input="extremes", tolerance={"abs": allowed["abs"]})["status"] == "wrong"


@pytest.fixture
def t_api(pixelgate):
    pixelgate.environment["OPENCV_OPENCL_CACHE_ENABLE"] = "0"
    pixelgate.spec(operation="transpose", backends=["opencv_ocl:cpu"], iterations=2, rounds=1)
    return pixelgate


NO_KERNEL_BUILDS = {"OPENCV_OPENCL_BUILD_EXTRA_OPTIONS": "-Dget_global_id=)"}


@needs("opencv_ocl")
def test_a_silent_fallback_of_the_t_api_is_reported_and_gets_no_time(t_api):
    forced = t_api("run", "spec.yaml", env=NO_KERNEL_BUILDS).expect(3)
    assert forced.case["offload"] == {"fallback": True, "launches": 0, "device": None}
    assert forced.case["status"] == "skip" and not any(forced.case["time_ns"].values())
    assert "asked for OpenCL and fell back to the CPU" in forced.stdout

    control = t_api("record", "spec.yaml").expect(0).case
    assert control["offload"] == {"fallback": False, "launches": 1, "device": control["device"]}
    assert all(control["time_ns"][phase] > 0 for phase in ("kernel", "upload", "download"))

    regressed = t_api("run", "spec.yaml", env=NO_KERNEL_BUILDS).expect(3).case
    assert regressed["status"] == "error" and "fell back to the CPU" in regressed["reason"]


@needs("opencv_ocl")
def test_the_t_api_is_absent_when_it_is_turned_off(t_api):
    outcome = t_api("run", "spec.yaml", env={"OPENCV_OPENCL_RUNTIME": "disabled"}).expect(3)
    assert not outcome.cases and "OpenCV has no OpenCL" in outcome.results["absent"][0]["reason"]


@needs("imagemagick")
def test_imagemagick_asked_for_opencl_in_vain_gets_no_time(pixelgate):
    spec = pixelgate.spec(operation="resize", backends=["imagemagick"], iterations=2)
    asked = pixelgate("run", spec, env={"MAGICK_OCL_DEVICE": "GPU"}).expect(3).case
    assert asked["offload"]["fallback"] and not any(asked["time_ns"].values())
    assert "MAGICK_OCL_DEVICE has no effect" in asked["reason"]
    control = pixelgate("run", spec, env={"MAGICK_OCL_DEVICE": "OFF"}).expect(0).case
    assert "offload" not in control and control["time_ns"]["kernel"] > 0


@pytest.fixture
def bare(pixelgate):
    pixelgate.move_home("openmp.so", *(f"{peer}.absent" for peer in PEERS))
    return pixelgate


def test_an_absent_peer_says_why(bare):
    listed = bare("devices").expect(0).stdout
    for peer in PEERS:
        why = (MODULES / f"{peer}.absent").read_text().strip()
        assert f"{peer}: this Pixelgate was built without it: {why}\n" in listed


def test_a_named_peer_must_be_there_unless_the_spec_allows_otherwise(bare):
    backends = ["openmp", "vips"]
    bare("run", bare.spec(backends=backends)).expect(3)
    spec = bare.spec(backends=backends, allow_absent=True)
    outcome = bare("run", spec).expect(0)
    assert outcome.case["backend"] == "openmp"
    assert [absent["backend"] for absent in outcome.results["absent"]] == ["vips"]
    bare("run", spec, "--backend", "vips", "--backend", "openmp").expect(3)


def test_ids_are_checked_with_the_keys_of_an_absent_peer(bare):
    workload = "- {operation: copy, size: 8x8, backends: [%s], threads: %d}\n"
    for peer, code in ("vips", 0), ("npp", 2):
        spec = bare.write("spec.yaml", "workloads:\n" + workload % (peer, 1) + workload % (peer, 2))
        bare("check", spec).expect(code)


def test_a_plugin_stands_in_for_an_absent_peer(bare):
    plugin = shutil.copy(pack("copier"), bare.folder / "npp.so")
    outcome = bare("run", bare.spec(operation="copy", backends=["npp"]), "--plugin", plugin)
    assert outcome.expect(0).case["device"] == "a copier"


@pytest.mark.parametrize("departure, status, words", [
    ({"BOUND": 5, "ERROR": 5}, "pass", None),
    ({"BOUND": 5, "ERROR": 6}, "wrong", "it is careless"),
    ({"BOUND": 128}, "skip", "a flat image would pass"),
    ({"MARGIN": 2, "ERROR": 9, "PLACE": 1}, "pass", None),
    ({"MARGIN": 2, "ERROR": 9, "PLACE": 2}, "wrong", "coordinates count from x 2, y 2"),
    ({"MARGIN": 2, "ERROR": 9, "PLACE": 58}, "wrong", "1 of 15903 elements"),
    ({"MARGIN": 31}, "skip", "all border"),
])
def test_a_departure_allows_what_it_states_and_no_more(pixelgate, departure, status, words):
    spec = pixelgate.spec(operation="copy", channels=3, backends=["copier"])
    environment = {f"PLUGIN_{name}": str(value) for name, value in departure.items()}
    case = pixelgate("run", spec, "--plugin", pack("copier"), env=environment).case
    assert case["status"] == status and case["departure"]["how"] == "it is careless"
    assert not words or words in case["reason"]


def test_the_speed_table_runs_on_what_is_here(pixelgate):
    pixelgate.move_home("openmp.so", "opencv.so", *(f"{peer}.absent" for peer in PEERS))
    spec = SOURCE / "specs/peers.yaml"
    cases = pixelgate("run", spec, "--filter", "sobel/549x412*").expect(0).cases
    assert {case["backend"] for case in cases} == {"openmp"} | {
        module.stem for module in MODULES.glob("opencv.so")}
    printed = subprocess.check_output(
        [sys.executable, SOURCE / "scripts/benchmark_peers.py", "pixelgate-out/results.json"],
        cwd=pixelgate.folder, text=True)
    assert printed.count("| sobel | 549x412 | 1 |") == 1


@needs("vips")
@pytest.mark.parametrize("second, status", [
    ("sobel", "skip"), ("histogram", "skip"), ("in_range", "skip"), ("transpose", "pass"),
])
def test_a_rounding_that_a_later_step_can_enlarge_is_no_failure(pixelgate, second, status):
    steps = ["rgb_to_gray", second]
    spec = pixelgate.spec(operation=None, steps=steps, backends=["openmp", "vips"])
    case = pixelgate("run", spec).expect(0).cases[1]
    assert case["status"] == status and (status == "pass" or "`tolerance`" in case["reason"])
