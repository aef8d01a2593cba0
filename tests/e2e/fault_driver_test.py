"""A driver that fails, crashes or hangs costs its own case, and nothing else."""

import pathlib
import shutil
import subprocess
import time

import pytest
from conftest import PROGRAM
from faults import LAUNCH, NO_FAULT, PLAIN_COPY, Fault, run_with_control

DEVICE_NOT_FOUND, ALLOCATION_FAILURE, OUT_OF_RESOURCES, NO_PLATFORM = -1, -4, -5, -1001
PATIENCE_S = 120


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    "call, code, words",
    [
        ("clGetPlatformIDs", NO_PLATFORM, "finds no platform"),
        ("clGetDeviceIDs", DEVICE_NOT_FOUND, "has no device"),
    ],
)
def test_missing_device_has_no_fallback(pixelgate, call, code, words):
    fault = Fault(pixelgate, "fail", at=call, value=code)
    outcome = run_with_control(pixelgate, fault, backends=["opencl", "openmp"]).expect(3)
    (error,), (absence,) = outcome.results["errors"], outcome.results["absent"]
    assert "matches no device" in error and words in absence["reason"]
    assert [case["backend"] for case in outcome.cases] == ["openmp"]


@pytest.mark.parametrize(
    "name, settings, words",
    [
        ("fail", {"at": "clGetDeviceIDs", "value": DEVICE_NOT_FOUND, "first": 2}, "no device"),
        ("other_device", {}, "on another device"),
        ("other_queue", {}, "on another device"),
        ("fail", {"at": "clCreateBuffer", "value": ALLOCATION_FAILURE}, "clCreateBuffer failed"),
        (
            "fail",
            {"at": "clEnqueueWriteBuffer", "value": ALLOCATION_FAILURE},
            "clEnqueueWriteBuffer failed with CL_MEM_OBJECT_ALLOCATION_FAILURE",
        ),
        ("fail", {"value": ALLOCATION_FAILURE}, f"{LAUNCH} failed with CL_MEM_OBJECT_ALLOCATION"),
        (
            "event",
            {"value": OUT_OF_RESOURCES},
            f"{LAUNCH} was accepted, but its event ended with CL_OUT_OF_RESOURCES",
        ),
    ],
)
def test_error_names_its_cause(pixelgate, name, settings, words):
    case = run_with_control(pixelgate, Fault(pixelgate, name, **settings)).expect(3).case
    assert case["status"] == "error" and words in case["reason"]


def test_lagging_event_is_a_finding_within_a_call(pixelgate):
    two_passes = dict(operation="resize", size="4099x3", params={"to": "1x1", "filter": "area"})
    fault = Fault(pixelgate, "lagging")
    case = run_with_control(pixelgate, fault, **two_passes, variant="tuned").expect(3).case
    assert "clFinish returned before" in case["reason"]


def test_lagging_event_does_not_stop_timing(pixelgate):
    spec = pixelgate.spec(**PLAIN_COPY, size="1x1", iterations=200, rounds=1)
    case = pixelgate("run", spec, env=Fault(pixelgate, "lagging").env).expect(0).case
    assert case["time_ns"]["kernel"] > 0


@pytest.mark.parametrize("name", ["device_limit", "kernel_limit"])
def test_small_group_limit_passes(pixelgate, name):
    outcome = run_with_control(pixelgate, Fault(pixelgate, name, value=4)).expect(0)
    assert outcome.case["status"] == "pass"


def strike_once(pixelgate, name, call, **keys):
    """The fault strikes the first such call. A hang's deadline grows with a sound run's time."""
    keys = {**PLAIN_COPY, "backends": ["opencl", "openmp"], **keys}
    control = pixelgate("run", pixelgate.spec(**keys), env=NO_FAULT).expect(0)
    if name == "hang":
        keys["timeout"] = f"{2 + 3 * control.results['duration_ns'] / 1e9:.1f}s"
    fault = Fault(pixelgate, name, at=call, last=1, child=1)
    outcome = pixelgate("run", pixelgate.spec(**keys), env=fault.env).expect(3)
    (child,) = fault.children
    assert fault.fired == 1 and not is_alive(child)
    (failed,) = [case for case in outcome.cases if case["status"] != "pass"]
    assert failed["status"] == {"crash": "crash", "hang": "timeout"}[name]
    return failed, [case["backend"] for case in outcome.cases if case is not failed]


@pytest.mark.parametrize("name", ["crash", "hang"])
@pytest.mark.parametrize(
    "call, step",
    [
        ("clBuildProgram", "build"),
        (LAUNCH, "launch"),
        ("clReleaseMemObject", "release"),
        ("clReleaseContext", "release"),
    ],
)
def test_crash_or_hang_costs_one_case(pixelgate, name, call, step):
    failed, passed = strike_once(pixelgate, name, call, seed=[1, 2])
    assert failed["step"] == step and f"during {step}" in failed["reason"]
    assert sorted(passed) == ["opencl", "openmp", "openmp"]


def register_two_drivers(pixelgate):
    """PoCL, and ahead of it a copy, beside which it finds its modules."""
    name = pathlib.Path(pixelgate.environment["OCL_ICD_VENDORS"]).read_text().strip()
    library = next(pathlib.Path("/usr/lib").glob(f"*/{pathlib.Path(name).name}"))
    copy = shutil.copy(library, pixelgate.folder)
    pixelgate.write("vendors/a.icd", str(copy))
    pixelgate.write("vendors/b.icd", name)
    pixelgate.environment["OCL_ICD_VENDORS"] = str(pixelgate.folder / "vendors")


@pytest.mark.parametrize("name", ["crash", "hang"])
def test_crash_or_hang_while_listing_spares_other_drivers(pixelgate, name):
    register_two_drivers(pixelgate)
    failed, passed = strike_once(pixelgate, name, "clGetDeviceIDs")
    assert failed["step"] == "list" and "a.icd" in failed["id"]
    assert sorted(passed) == ["opencl", "openmp"]


@pytest.mark.parametrize(
    "backends, options, code",
    [
        ("opencl", ["--backend", "opencl:pocl"], 0),
        ("opencl", ["--filter", "copy/8x8x1-u8/opencl.pocl.cpu.0"], 0),
        ("opencl.pocl.cpu.0", [], 0),
        ("opencl", ["--backend", "opencl:cpu"], 3),
        ("opencl", ["--filter", "copy/*"], 3),
        (["opencl:pocl", "opencl:other-maker"], [], 3),
    ],
)
def test_broken_driver_spares_a_run_on_another_by_name(pixelgate, backends, options, code):
    register_two_drivers(pixelgate)
    spec = pixelgate.spec(operation="copy", size="8x8", channels=1, backends=backends)
    fault = Fault(pixelgate, "crash", at="clGetDeviceIDs", last=1)
    outcome = pixelgate("run", spec, *options, env=fault.env).expect(code)
    assert [case["status"] for case in outcome.cases] == ["crash", "pass"][code == 0:]
    assert ["a.icd" in absence["what"] for absence in outcome.results["absent"]] == [True][code:]


def test_killing_pixelgate_kills_what_a_worker_started(pixelgate):
    fault = Fault(pixelgate, "hang", child=2)
    process = pixelgate.start("run", pixelgate.spec(**PLAIN_COPY), env=fault.env)
    wait_until(lambda: fault.children)
    (child,) = fault.children
    assert is_alive(child)
    process.kill()
    process.communicate()
    wait_until(lambda: not is_alive(child))


def test_child_that_no_worker_started_is_spared(pixelgate):
    """The shell's `cat` becomes Pixelgate's child, and lives until its input is closed."""
    fault = Fault(pixelgate, "crash", child=1)
    script = 'exec 3<&0; cat <&3 >/dev/null & echo $! >bystander; exec "$@" >/dev/null'
    with subprocess.Popen(
        ["sh", "-c", script, "sh", PROGRAM, "run", pixelgate.spec(**PLAIN_COPY)],
        cwd=pixelgate.folder,
        env={**pixelgate.environment, **fault.env},
        stdin=subprocess.PIPE,
    ) as process:
        assert process.wait() == 3 and fault.fired
        assert is_alive(int((pixelgate.folder / "bystander").read_text()))


def test_smaller_team_is_right_and_recorded(pixelgate):
    spec = pixelgate.spec(backends=["openmp"], threads=4)
    for limit, team in [("8", 4), ("3", 3)]:
        case = pixelgate("run", spec, env={"OMP_THREAD_LIMIT": limit}).expect(0).case
        assert (case["status"], case["threads"]) == ("pass", team)
