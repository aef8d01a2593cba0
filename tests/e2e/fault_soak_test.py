"""A soak checks every run, and watches memory."""

import pytest
from faults import LAUNCH, PLAIN_COPY, Fault, run_with_control

LEAK_BYTES = 64 << 10
USUAL_LAUNCHES = 2


@pytest.fixture(autouse=True)
def without_quarantine(pixelgate):
    """AddressSanitizer holds on to freed memory, which is steady growth."""
    options = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
    pixelgate.environment["ASAN_OPTIONS"] += options


@pytest.mark.parametrize("nth, run", [(1, "run 1"), (20, "run 20"), (23, "cycle 3")])
def test_rare_fault_is_found_and_its_run_named(pixelgate, nth, run):
    launch = USUAL_LAUNCHES + nth
    fault = Fault(pixelgate, "flip", per_worker=True, first=launch, last=launch)
    spec = pixelgate.spec(**PLAIN_COPY)
    pixelgate("run", spec, env=fault.env).expect(0)
    case = run_with_control(pixelgate, fault, "--soak", 20).expect(1).case
    assert case["failure"]["run"] == f"soak {run}, round 1"
    assert case["failure"]["cured_by_opt_disable"] is False
    assert "--soak 20" in case["rerun"]


def test_every_run_has_fresh_poison(pixelgate):
    fault = Fault(pixelgate, "skip", first=9, last=9)
    failure = run_with_control(pixelgate, fault, soak=10).expect(1).case["failure"]
    assert (failure["pattern"], failure["run"]) == ("unwritten", "soak run 7, round 1")


def test_crash_names_its_run(pixelgate):
    case = run_with_control(pixelgate, Fault(pixelgate, "crash", first=9), soak=10).expect(3).case
    assert case["status"] == "crash" and "soak run 7" in case["reason"]


@pytest.mark.parametrize("key, option", [(5, 3), (3, 5)])
def test_larger_count_holds(pixelgate, key, option):
    spec = pixelgate.spec(backends=["openmp"], soak=key)
    soak = pixelgate("run", spec, "--soak", option).expect(0).case["soak"]
    assert (soak["runs"], soak["cycles"], soak["leaks"]) == (5, 5, None)


@pytest.mark.parametrize("call, unit", [(LAUNCH, "run"), ("clCreateKernel", "cycle")])
def test_leak_is_an_error(pixelgate, call, unit):
    fault = Fault(pixelgate, "leak", at=call, value=LEAK_BYTES)
    case = run_with_control(pixelgate, fault, soak=40).expect(3).case
    soak = case["soak"]
    assert case["status"] == "error" and "memory leaks" in case["reason"]
    assert soak["leaks"] is True and soak["end_bytes"] > soak["start_bytes"]
    assert soak[f"growth_per_{unit}_bytes"] == pytest.approx(LEAK_BYTES, rel=0.5)


def test_leak_does_not_hide_in_what_the_compiler_freed(pixelgate):
    fault = Fault(pixelgate, "leak", value=LEAK_BYTES // 4)
    cold = {**fault.env, "POCL_CACHE_DIR": str(pixelgate.folder / "empty")}
    case = pixelgate("run", pixelgate.spec(**PLAIN_COPY, soak=80), env=cold).expect(3).case
    assert fault.fired and case["soak"]["leaks"] is True


def test_cache_that_fills_up_is_no_leak(pixelgate):
    fault = Fault(pixelgate, "leak", value=LEAK_BYTES, last=60)
    soak = run_with_control(pixelgate, fault, soak=40).expect(0).case["soak"]
    assert soak["leaks"] is False
    assert soak["end_bytes"] - soak["start_bytes"] > 30 * LEAK_BYTES


def test_sound_backends_do_not_leak(pixelgate):
    keys = {"backends": None, "memory": ["copy", "pinned", "mapped", "host_ptr"], "soak": 100}
    cases = pixelgate("run", pixelgate.spec(**{**PLAIN_COPY, **keys})).expect(0).cases
    assert [case["soak"]["leaks"] for case in cases] == [False] * 6
