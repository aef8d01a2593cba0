"""`pixelgate repro`: the folder must show, without Pixelgate, what Pixelgate saw."""

import os
import shutil
import signal
import subprocess

import pytest

from conftest import BUILD, HANG_LIMIT_S, SANITIZED
from faults import PLAIN_COPY, STORE, Fault, miscompile, one_wrong_element

MODES = ["copy", "pinned", "mapped", "host_ptr", "image"]
COMPILE = "cc -std=c99 -pedantic -Wall -Wextra -Werror repro.c -o repro -lOpenCL".split()
if SANITIZED:  # or it could not load the layers
    COMPILE.append("-fsanitize=address")


class Reproducer:
    def __init__(self, workspace, case, *arguments, env=None):
        made = workspace("repro", case["id"], *arguments, env=env).expect(0)
        self.environment = workspace.environment
        self.folder = workspace.folder / made.stdout.strip()
        subprocess.run(COMPILE, cwd=self.folder, check=True)

    def read(self, name):
        return (self.folder / name).read_text()

    def run(self, code, *arguments, env=None):
        done = subprocess.run(
            ["./repro", *arguments],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            capture_output=True,
            text=True,
            timeout=HANG_LIMIT_S,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout


def run_case(pixelgate, code, fault=None, **keys):
    spec = pixelgate.spec(**{**PLAIN_COPY, **keys})
    return pixelgate("run", spec, env=fault and fault.env).expect(code).case


def assert_same_finding(printed, case):
    failure = case["failure"]
    assert "WRONG: {count} of {elements} elements".format(**failure) in printed
    assert "the first at x={x} y={y} channel={channel}:".format(**failure["first"]) in printed


@pytest.mark.parametrize("memory", MODES)
def test_each_memory_mode_shows_the_same_fault(pixelgate, memory):
    fault = Fault(pixelgate, "half")
    case = run_case(pixelgate, 1, fault, memory=memory, row_padding=3, offset=5)
    assert_same_finding(Reproducer(pixelgate, case).run(1, env=fault.env), case)


def assert_same_calls(pixelgate, **keys):
    """Also that the reproducer passes. Returns the calls."""
    layer = {"OPENCL_LAYERS": str(BUILD / "tests/drivers/trace.so")}
    ours, its = pixelgate.folder / "ours.log", pixelgate.folder / "its.log"
    spec = pixelgate.spec(**{**PLAIN_COPY, **keys})
    case = pixelgate("run", spec, env={**layer, "TRACE_LOG": str(ours)}).expect(0).case
    printed = Reproducer(pixelgate, case).run(0, env={**layer, "TRACE_LOG": str(its)})
    assert printed.endswith("PASS\n")
    assert its.read_text().splitlines() == ours.read_text().splitlines()
    return its.read_text()


@pytest.mark.parametrize("memory", MODES)
@pytest.mark.parametrize(
    "layout",
    [{}, {"row_padding": 3, "offset": 5}, {"guards": False, "channels": 4, "type": "u16"}],
    ids=["tight", "padded", "unguarded"],
)
def test_the_calls_are_the_backends(pixelgate, memory, layout):
    assert assert_same_calls(pixelgate, memory=memory, **layout).count("launch") == 2


def test_floats_pass_within_the_bound_and_no_further(pixelgate):
    keys = {"operation": "gaussian_blur", "type": "f32", "params": {"ksize": 5}}
    fault = one_wrong_element(pixelgate, byte=102)
    case = run_case(pixelgate, 1, fault, **keys)
    reproducer = Reproducer(pixelgate, case)
    reproducer.run(0)
    reproducer.run(0, env=one_wrong_element(pixelgate, byte=100).env)  # the lowest bit
    assert_same_finding(reproducer.run(1, env=fault.env), case)


def test_a_plan_of_two_passes_with_tables_and_scratch_memory(pixelgate):
    params = {"to": "2x3", "filter": "lanczos3"}
    keys = {"operation": "resize", "variant": "tuned", "size": "20000x9", "params": params}
    assert assert_same_calls(pixelgate, **keys).count("launch") == 4


def test_a_stated_tolerance_and_its_bias_hold(pixelgate):
    raised = STORE.replace(";", " + (pixel[channel] < 255);")
    fault = Fault(pixelgate, "rewrite", find=STORE, replace=raised)
    case = run_case(pixelgate, 1, fault, tolerance={"abs": 1, "bias": 0.25})
    assert case["failure"]["pattern"] == "bias"
    reproducer = Reproducer(pixelgate, case)
    assert "beyond the bias of 0.25" in reproducer.run(1, env=fault.env)
    reproducer.run(0, env=one_wrong_element(pixelgate).env)


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"value": -1}, "1 bytes written outside the output; the first at byte 4095, before row 0"),
        ({"value": 291}, "outside the output; the first at byte 4387, after row 0"),
        ({"value": 4, "input": 1}, "elements of the input; the first at x=1 y=0 channel=1"),
    ],
)
def test_guards_and_inputs_are_checked(pixelgate, settings, words):
    fault = Fault(pixelgate, "flip", **settings)
    case = run_case(pixelgate, 1, fault, row_padding=3)
    assert words in Reproducer(pixelgate, case).run(1, env=fault.env)


def test_more_build_options_and_more_runs(pixelgate):
    fault = miscompile(pixelgate)
    case = run_case(pixelgate, 1, fault)
    reproducer = Reproducer(pixelgate, case, env=fault.env)
    assert_same_finding(reproducer.run(1, env=fault.env), case)
    reproducer.run(0, "--options", "-cl-opt-disable", env=fault.env)
    late = Fault(pixelgate, "skip", per_worker=True, first=5)
    reproducer.run(0, env=late.env)
    assert "run 5: launch" in reproducer.run(1, "--runs", "9", env=late.env)


def test_the_plan_is_the_one_that_the_kernels_limit_led_to(pixelgate):
    fault = Fault(pixelgate, "kernel_limit", value=4)
    case = run_case(pixelgate, 0, fault)
    Reproducer(pixelgate, case).run(3, env=fault.env)
    Reproducer(pixelgate, case, env=fault.env).run(0, env=fault.env)


@pytest.mark.parametrize("call", ["clBuildProgram", "clEnqueueNDRangeKernel", "clReleaseContext"])
def test_a_case_that_crashes(pixelgate, call):
    fault = Fault(pixelgate, "crash", at=call)
    reproducer = Reproducer(pixelgate, run_case(pixelgate, 3, fault), env=fault.env)
    reproducer.run(-signal.SIGSEGV, env=fault.env)
    reproducer.run(0)


def test_a_case_whose_build_hangs(pixelgate):
    fault = Fault(pixelgate, "hang", at="clBuildProgram")
    reproducer = Reproducer(pixelgate, run_case(pixelgate, 3, fault, timeout="1s"), env=fault.env)
    assert "no answer in 5 s during build" in reproducer.read("README")
    reproducer.run(0)


def test_a_case_whose_device_does_not_open(pixelgate):
    fault = Fault(pixelgate, "other_device")
    reproducer = Reproducer(pixelgate, run_case(pixelgate, 3, fault), env=fault.env)
    assert "on another device" in reproducer.run(3, env=fault.env)


def test_a_case_that_does_not_build(pixelgate):
    fault = Fault(pixelgate, "rewrite", find=STORE, replace="[0] = no_such_name;")
    reproducer = Reproducer(pixelgate, run_case(pixelgate, 3, fault), env=fault.env)
    printed = reproducer.run(3, env=fault.env)
    assert "no_such_name" in printed and "ERROR: clBuildProgram gave -11" in printed


def test_the_device_is_chosen_by_name_and_its_name_stays_text(pixelgate):
    odd = ' "*/ \\ %s ??/ é\n\x1b'
    fault = Fault(pixelgate, "version", replace=odd)
    reproducer = Reproducer(pixelgate, run_case(pixelgate, 0, fault), env=fault.env)
    assert odd in reproducer.run(0, env=fault.env)
    assert ' "*/ \\ %s ??/ é \\x1b\n' in reproducer.read("README")
    assert "no such device" in reproducer.run(3)
    assert "the case was made on driver" in reproducer.run(0, "--platform", "Portable")
    reproducer.run(3, "--platform", "Portable", "--index", "1")
    assert "usage" in reproducer.run(3, "--runs")


def test_the_specs_build_options_and_local_size_are_used(pixelgate):
    case = run_case(pixelgate, 0, build_options="-DUNUSED=a??/b", local_size="5x3")
    reproducer = Reproducer(pixelgate, case)
    assert "XY(100, 63), XY(5, 3)" in reproducer.read("repro.c")
    assert " -DUNUSED=a??/b\n" in reproducer.run(0)


def test_the_results_supply_spec_and_pack(pixelgate):
    pack = shutil.copy(BUILD / "lib/pixelgate/builtin.so", pixelgate.folder / "mine.so")
    spec = pixelgate.spec(**PLAIN_COPY)
    case = pixelgate("run", spec, "--pack", pack, "--out", "night").expect(0).case
    assert Reproducer(pixelgate, case, "--out", "night").folder.parent.parent.name == "night"
    os.remove(pack)
    assert "mine.so" in pixelgate("repro", case["id"], "--out", "night").expect(2).stderr
    Reproducer(pixelgate, case, spec).run(0)  # with a spec, no results are needed


def test_what_cannot_be_reproduced_is_refused(pixelgate):
    name = "a-name-so-long-that-ids-differ-only-far-behind-their-sixtieth-letter"
    stem = f"{name}/97x61x3-u8"
    spec = pixelgate.spec(**PLAIN_COPY, memory=["copy", "mapped"], local_size="256x256")
    spec.write_text(spec.read_text().replace("{", f'{{"name": "{name}", ', 1))
    meant = f"{stem}/memory=mapped/variant=plain/opencl.pocl.cpu.0"
    slip = meant.replace("mapped", "maped")

    def complaint(code, *arguments):
        return pixelgate("repro", *arguments).expect(code).stderr

    assert "name the case's spec" in complaint(2, meant)
    assert f'did you mean "{meant}"?' in complaint(2, slip, spec)
    assert "only OpenCL cases" in complaint(2, f"{stem}/openmp", spec)
    assert "matches no device here" in complaint(2, meant.replace("pocl.cpu", "acme.gpu"), spec)
    assert "local_size 256x256 is over the limit" in complaint(3, meant, spec)
    pixelgate("run", spec)
    assert f'did you mean "{meant}"?' in complaint(2, slip)
    assert not (pixelgate.folder / "pixelgate-out/repro").exists()
