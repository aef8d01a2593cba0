"""`run`: the contract's results and exit codes, checking and timing."""

import shlex
import shutil
import statistics
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from conftest import PROGRAM, SOURCE, needs_opencl
from probe import INVERT, PROBE, pack

COLD_NS = 400_000_000


@needs_opencl
def test_one_workload_runs_on_all_three_backends(pixelgate):
    pixelgate.spec(iterations=3, params={"ksize": 3})
    run = pixelgate("run", "spec.yaml").expect(0)
    assert run.results["format"] == 1
    assert [case["id"] for case in run.cases] == [
        f"gaussian_blur/97x61x3-u8/ksize=3/{target}"
        for target in ("reference", "openmp", "opencl.pocl.cpu.0")
    ]
    reference, openmp, opencl = run.cases
    for case in run.cases:
        assert (case["status"], case["reason"], case["size"]) == ("pass", None, "97x61")
        assert case["device"] in run.stdout
        assert case["time_ns"]["kernel"] > 0
    assert reference["speed"] is None
    assert openmp["speed"]["verdict"] == "new"
    assert openmp["time_ns"]["upload"] == 0
    times = opencl["time_ns"]
    assert min(times.values()) > 0
    assert times["total"] == times["kernel"] + times["upload"] + times["download"]
    speedup = reference["time_ns"]["kernel"] / times["kernel"]
    assert opencl["speedup"] == pytest.approx(speedup, 1e-4)
    assert "\033" not in run.stdout + run.stderr
    assert not (pixelgate.folder / "baselines").exists()
    assert not list((pixelgate.folder / "tmp").iterdir())


def test_an_image_file_is_resized_and_saved(pixelgate):
    pixelgate.spec(operation="resize", size=None, input=str(SOURCE / "specs/photo.jpg"),
                   params={"to": "248x186", "filter": "box"})
    run = pixelgate("run", "spec.yaml", "--save-images", "--out", "o u t").expect(0)
    assert {case["size"] for case in run.cases} == {"549x412"}
    (png,) = {(pixelgate.folder / "o u t" / case["output"]).read_bytes() for case in run.cases}
    assert png[16:24] == (248).to_bytes(4, "big") + (186).to_bytes(4, "big")


def test_one_wrong_bit_exits_1_and_is_not_recorded(pixelgate):
    pixelgate.spec(**{**INVERT, "backends": ["reference", "openmp"], "rounds": 1})
    run = pixelgate("record", "spec.yaml", *PROBE, env={"PROBE_FLIP": "kernel"}).expect(1)
    right, wrong = run.cases
    assert (wrong["status"], wrong["speed"], wrong["failure"]["count"]) == ("wrong", None, 1)
    assert (wrong["failure"]["first"]["x"], wrong["failure"]["first"]["y"]) == (7, 5)
    assert (pixelgate.folder / "pixelgate-out" / wrong["output"]).exists()
    assert list(pixelgate.baseline["cases"]) == [right["id"]]
    junit = ElementTree.parse(pixelgate.folder / "pixelgate-out/junit.xml")
    assert len(junit.findall(".//testcase/failure")) == 1


def test_the_rerun_command_runs_that_case_alone(pixelgate):
    pixelgate.spec("it's a spec.yaml", **{**INVERT, "size": ["32x16", "33x16"], "iterations": 0})
    flipping = {"PROBE_FLIP": "kernel"}
    wrong = pixelgate("run", "it's a spec.yaml", *PROBE, env=flipping).expect(1).cases[1]
    again = pixelgate(*shlex.split(wrong["rerun"])[1:], env=flipping).expect(1)
    assert again.case["id"] == wrong["id"]


def test_a_fault_that_starts_late_is_caught_by_the_last_run(pixelgate):
    pixelgate.spec(**{**INVERT, "warmup": 1, "iterations": 4})
    late = {"PROBE_FLIP": "kernel", "PROBE_FLIP_FROM": "4"}
    assert pixelgate("run", "spec.yaml", *PROBE, env=late).expect(1).case["failure"]["run"] == (
        "last, round 1"
    )


def test_warm_up_times_are_in_no_statistic(pixelgate):
    pixelgate.spec(**{**INVERT, "warmup": 2, "iterations": 1, "rounds": 2})
    case = pixelgate("record", "spec.yaml", *PROBE, env={"PROBE_COLD": "3"}).expect(0).case
    assert case["time_ns"]["first_run"] >= COLD_NS
    assert [len(times) for times in case["warmup_ns"]] == [2, 2]
    assert min(map(min, case["warmup_ns"])) >= COLD_NS
    (first,), (second,) = case["samples_ns"]["kernel"]
    assert max(first, second) < COLD_NS
    assert case["time_ns"]["kernel"] == pytest.approx(statistics.median([first, second]), abs=1)
    assert pixelgate.baseline["cases"][case["id"]]["time_ns"]["kernel"] == [first, second]


@pytest.mark.parametrize("warmup, iterations, rounds", [(0, 0, 1), (3, 50, 1), (45, 7, 3)])
def test_the_counts_of_calls_are_exact(pixelgate, warmup, iterations, rounds):
    pixelgate.spec(**{**INVERT, "warmup": warmup, "iterations": iterations, "rounds": rounds})
    pixelgate("run", "spec.yaml", *PROBE, env={"PROBE_CALLS": "calls"}).expect(0)
    checked_runs = 2
    calls = (pixelgate.folder / "calls").stat().st_size
    assert calls == rounds * (checked_runs + warmup + iterations)


def test_workloads_with_the_same_data_share_a_reference_wherever_they_stand(pixelgate):
    workloads = [{**INVERT, "name": name, "seed": seed, "iterations": 0}
                 for name, seed in zip("abcd", (1, 2, 1, 2))]
    spec = pixelgate.spec(workloads=workloads, operation=None, size=None, iterations=None)
    outcome = pixelgate("run", spec, *PROBE, env={"PROBE_REFERENCES": "references"})
    assert [case["name"] for case in outcome.expect(0).cases] == list("abcd")
    assert len((pixelgate.folder / "references").read_text().splitlines()) == 2


def test_a_named_gpu_that_is_absent_exits_3(pixelgate):
    pixelgate.spec()
    run = pixelgate("run", "spec.yaml", "--backend", "opencl:gpu").expect(3)
    assert run.cases == [] and "opencl:gpu" in run.stdout
    both = pixelgate("run", "spec.yaml", "--backend", "opencl:gpu", "--backend", "openmp").expect(3)
    assert both.case["status"] == "pass"


def test_an_unnamed_backend_that_is_absent_is_only_reported(pixelgate):
    pixelgate.spec()
    (pixelgate.folder / "none").mkdir()
    run = pixelgate("run", "spec.yaml", env={"OCL_ICD_VENDORS": "none"}).expect(0)
    assert [case["backend"] for case in run.cases] == ["reference", "openmp"]
    assert run.results["absent"][0]["backend"] == "opencl"


def test_running_nothing_is_never_green(pixelgate):
    pixelgate.spec(**INVERT)
    assert "no case ran" in pixelgate("run", "spec.yaml", *PROBE, "--filter", "x").expect(3).stdout
    declining = {"PROBE_DECLINE": "1"}
    assert pixelgate("run", "spec.yaml", *PROBE, env=declining).expect(3).case["status"] == "skip"
    pixelgate("run", "spec.yaml", *PROBE, "--ctest", env=declining).expect(77)


@needs_opencl
def test_fail_on_adds_to_exit_4(pixelgate):
    pixelgate.spec(**{**INVERT, "backends": ["openmp", "opencl"], "iterations": 1})
    for option, code in [("inconclusive", 0), ("new", 4), ("inconclusive,skip", 4)]:
        pixelgate("run", "spec.yaml", *PROBE, "--fail-on", option).expect(code)


def test_a_bad_spec_gets_its_place_and_nothing_runs(pixelgate):
    pixelgate.spec("good.yaml")
    pixelgate.write("bad.yaml", "operation: gaussian_blur\nsize: 8x8\nchanels: 3\n")
    run = pixelgate("run", "good.yaml", "bad.yaml").expect(2)
    assert "bad.yaml:3:1:" in run.stderr and '"channels"' in run.stderr
    assert run.results is None


@pytest.mark.parametrize("arguments, part", [
    (["rnu"], "pixelgate run"),
    (["run"], "usage"),
    (["run", "spec.yaml", "--backend", "openmp,opencl"], "repeat --backend"),
    (["run", "spec.yaml", "--filtre", "x"], "--filter"),
    (["run", "spec.yaml", "--filter"], "needs a value"),
    (["run", "spec.yaml", "--backend", "opnemp"], "openmp"),
    (["run", "spec.yaml", "--shard", "4/3"], "I/N"),
    (["run", "spec.yaml", "--fail-on", "new,slow"], "inconclusive"),
    (["run", "spec.yaml", "--machine", "../x"], "folder"),
    (["run", "spec.yaml", "--accept-output"], "does not take"),
    (["run", "spec.yaml", "--out", "spec.yaml/out"], "spec.yaml/out"),
    (["run", "spec.yaml", "--pack", "absent.so"], "absent.so"),
    (["run", "spec.yaml", "--pack", "spec.yaml"], "cannot load the pack"),
    (["run", "spec.yaml", "--pack", pack("probe_future")], "version 3"),
    (["run", "absent.yaml"], "absent.yaml"),
])
def test_a_bad_command_line_exits_2_with_the_cause(pixelgate, arguments, part):
    pixelgate.spec()
    assert part in pixelgate(*arguments).expect(2).stderr


@needs_opencl
def test_the_commands_that_only_print(pixelgate):
    pixelgate.spec(channels=[1, 3], backends="openmp")
    assert pixelgate("list", "spec.yaml").expect(0).stdout.split() == [
        "gaussian_blur/97x61x1-u8/openmp", "gaussian_blur/97x61x3-u8/openmp"]
    assert "2 workloads" in pixelgate("check", "spec.yaml").expect(0).stdout
    assert "opencl.pocl.cpu.0" in pixelgate("devices").expect(0).stdout
    assert "lanczos3" in pixelgate("operations").expect(0).stdout
    assert "record" in pixelgate("--help").expect(0).stdout
    assert "--baselines" in pixelgate("run", "--help").expect(0).stdout
    assert "threshold" in pixelgate("help", "spec").expect(0).stdout
    assert pixelgate("--version").expect(0).stdout.startswith("pixelgate 0.")
    assert not (pixelgate.folder / "pixelgate-out").exists()


def test_reports_are_made_from_the_results_alone(pixelgate):
    spec = pixelgate.spec(iterations=1, backends="openmp")
    run = pixelgate("run", "spec.yaml").expect(0)
    spec.unlink()
    assert pixelgate("report", "pixelgate-out").expect(0).stdout == run.stdout
    junit = pixelgate("report", "pixelgate-out/results.json", "--format", "junit").expect(0)
    assert junit.stdout == (pixelgate.folder / "pixelgate-out/junit.xml").read_text()


def test_the_parent_links_neither_opencl_nor_openmp():
    libraries = subprocess.check_output(["ldd", PROGRAM], text=True)
    assert "libyaml" in libraries
    assert "OpenCL" not in libraries and "omp" not in libraries


@needs_opencl
def test_the_rerun_command_keeps_the_choice_of_driver(pixelgate):
    pixelgate.spec(backends="opencl", build_options="-Dint=broken")
    shutil.copy(pixelgate.environment["OCL_ICD_VENDORS"], pixelgate.folder / "my driver.icd")
    run = pixelgate("run", "spec.yaml", env={"OCL_ICD_VENDORS": "./my driver.icd"}).expect(3)
    assert run.case["rerun"].startswith("OCL_ICD_VENDORS='./my driver.icd' ")


@needs_opencl
def test_a_long_build_log_is_shown_from_its_first_error(pixelgate):
    pixelgate.write("k.cl", "".join(f"#error mistake{number}.\n" for number in range(18)))
    pixelgate.spec(backends="opencl", kernel={"source": "k.cl", "entry": "k", "args": ["output"]})
    assert "mistake0." in pixelgate("run", "spec.yaml").expect(3).stdout
