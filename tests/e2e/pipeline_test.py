"""`steps` and `cache: cold`."""

import re

import pytest
from faults import LAUNCH, PLAIN_COPY, Fault, run_with_control
from probe import INVERT, PROBE

BLUR = {"operation": "gaussian_blur", "params": {"ksize": 5}}
HALVE = {"operation": "resize", "params": {"to": "50%", "filter": "area"}}
MODES = ["copy", "pinned", "mapped", "host_ptr", "image"]


def pipeline(pixelgate, steps, **keys):
    return pixelgate.spec(operation=None, steps=steps, **keys)


def saved(pixelgate, case):
    return (pixelgate.folder / "pixelgate-out" / case["output"]).read_bytes()


def test_steps_equal_their_operations_one_by_one(pixelgate):
    def output_of(**keys):
        spec = pixelgate.spec(backends="reference", **keys)
        return saved(pixelgate, pixelgate("run", spec, "--save-images").expect(0).case)

    (pixelgate.folder / "blurred.png").write_bytes(output_of(**BLUR))
    expected = output_of(**HALVE, input="blurred.png", size=None)

    spec = pipeline(pixelgate, [BLUR, HALVE, "copy"], memory=MODES, row_padding=3)
    cases = pixelgate("run", spec, "--save-images").expect(0).cases
    assert [saved(pixelgate, case) == expected for case in cases] == [True] * (2 + len(MODES))
    label = "steps=gaussian_blur+ksize5_resize+to50pct+filterarea_copy"
    assert cases[0]["id"] == f"pipeline/97x61x3-u8/{label}/row_padding=3/reference"
    assert [step["operation"] for step in cases[0]["steps"]] == ["gaussian_blur", "resize", "copy"]


def test_steps_keep_one_team_between_them(pixelgate):
    """Alone, the copy would have 4 threads and the blur 8."""
    spec = pipeline(pixelgate, ["copy", BLUR, "copy"], size="512x192", backends="openmp")
    shown = {"OMP_NUM_THREADS": "8", "OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "<%N>"}
    case = pixelgate("run", spec, env=shown).expect(0).case
    assert set(re.findall(r"<(\d+)>", case["log"])) == {"8"}


def test_float_steps_have_a_bound_that_still_catches_an_error(pixelgate):
    keys = {"operation": None, "steps": [BLUR, BLUR], "type": "f32", "channels": 1}
    in_the_third_digit = Fault(pixelgate, "flip", value=102)
    assert run_with_control(pixelgate, in_the_third_digit, **keys).case["status"] == "wrong"


@pytest.mark.parametrize(
    "fault, settings, finding",
    [
        ("skip", {"first": 3, "last": 3}, "elements are wrong"),  # the first step's second run
        ("flip", {"value": -1, "first": 1, "last": 1}, "output of step 1"),
    ],
)
def test_a_fault_between_steps_is_found(pixelgate, fault, settings, finding):
    fault = Fault(pixelgate, fault, **settings)
    outcome = run_with_control(pixelgate, fault, operation=None, steps=["copy", "copy"])
    assert finding in outcome.expect(1).case["reason"]


def test_data_stays_on_the_device_between_steps(pixelgate):
    def calls_of(call, warmup):
        counter = Fault(pixelgate, "sleep", at=call, value=0)
        timing = {"warmup": warmup, "iterations": 1, "rounds": 1}
        spec = pixelgate.spec(**PLAIN_COPY | timing | {"operation": None, "steps": ["copy"] * 3})
        pixelgate("run", spec, env=counter.env).expect(0)
        return counter.fired

    for call, each_run in [(LAUNCH, 3), ("clEnqueueReadBuffer", 0), ("clEnqueueWriteBuffer", 0)]:
        assert calls_of(call, 10) - calls_of(call, 0) == 10 * each_run


def test_a_pipeline_is_replayed(pixelgate):
    spec = pipeline(pixelgate, ["copy", BLUR], iterations=3, backends="openmp", threshold="900%")
    pixelgate("record", spec).expect(0)
    assert pixelgate("run", spec).expect(0).case["speed"]["method"] == "replay"


def test_a_cold_cache_takes_turns_among_copies(pixelgate):
    def outputs_written(cache):
        log = pixelgate.folder / f"{cache}.log"
        keys = {"size": "8192x4096", "warmup": 0, "iterations": 4, "rounds": 1, "cache": cache}
        spec = pixelgate.spec(**INVERT | keys)
        pixelgate("run", spec, *PROBE, env={"PROBE_OUTPUTS": str(log)}).expect(0)
        return len(set(log.read_text().split()))

    assert (outputs_written("warm"), outputs_written("cold")) == (1, 4)


def test_a_cold_pipeline_is_verified_and_tiny_images_are_skipped(pixelgate):
    keys = {"size": ["4x4", "4k"], "cache": "cold", "iterations": 2, "backends": "opencl"}
    tiny, large = pixelgate("run", pipeline(pixelgate, ["copy"] * 2, **keys)).expect(0).cases
    assert (tiny["status"], large["status"]) == ("skip", "pass")
    assert "outgrow the caches" in tiny["reason"]


def test_a_speedup_is_over_the_reference_with_the_same_layout(pixelgate):
    spec = pixelgate.spec(row_padding=[0, 64], iterations=2, backends=["reference"])
    assert [case["speedup"] for case in pixelgate("run", spec).expect(0).cases] == [1, 1]
