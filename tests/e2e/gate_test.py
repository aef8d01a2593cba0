"""Verdicts. Slowdowns here are sleeps of many times a call, so that no machine can blur them."""

import json
import re

from conftest import BUILD, needs_opencl
from probe import DAWDLING, INVERT, PROBE, pack

TIMED = {**INVERT, "warmup": 1, "iterations": 3}
# A sleep is the steadiest of workloads, and this threshold is beyond any machine's noise.
STEADY = {**TIMED, "threshold": "200%"}
SLEEPING = {"PROBE_SLEEP_US": "5000"}


def test_recorded_samples_that_were_faster_exit_4(pixelgate):
    pixelgate.spec(**TIMED)
    pixelgate("record", "spec.yaml", *PROBE, "--no-replay", env=SLEEPING).expect(0)
    assert not list(pixelgate.baseline_path.parent.glob("code/*"))
    pixelgate.scale_baseline(0.0001)
    speed = pixelgate("run", "spec.yaml", *PROBE, env=SLEEPING).expect(4).case["speed"]
    assert (speed["verdict"], speed["method"], speed["phase"]) == ("slower", "stored", "kernel")
    assert speed["low"] < speed["ratio"] < speed["high"]
    assert "without its code" in speed["note"]


def test_one_disturbed_round_is_no_alarm_even_with_fixed_rounds(pixelgate):
    pixelgate.spec(**{**INVERT, "warmup": 0, "iterations": 1, "rounds": 1, "threshold": "200%"})
    pixelgate("record", "spec.yaml", *PROBE, "--no-replay", env=SLEEPING).expect(0)
    hiccup = {**SLEEPING, "PROBE_HICCUP": "marker"}
    assert pixelgate("run", "spec.yaml", *PROBE, env=hiccup).expect(0).case["rounds"] >= 5
    pixelgate.scale_baseline(0.0001)
    assert pixelgate("run", "spec.yaml", *PROBE, env=SLEEPING).expect(4).case["rounds"] == 10


def test_stored_numbers_on_a_cpu_never_say_same_without_history(pixelgate):
    pixelgate.spec(**STEADY)
    pixelgate("record", "spec.yaml", *PROBE, env=SLEEPING).expect(0)
    run = pixelgate("run", "spec.yaml", *PROBE, "--no-replay", env=SLEEPING).expect(0)
    assert run.case["speed"]["verdict"] == "inconclusive"
    assert run.case["speed"]["detectable"] >= 2.5
    assert "--history" in run.case["speed"]["note"]


def test_replay_finds_slower_and_faster_code(pixelgate):
    pixelgate.spec(**TIMED)
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    speed = pixelgate("run", "spec.yaml", *DAWDLING).expect(4).case["speed"]
    assert (speed["verdict"], speed["method"], speed["changed"]) == ("slower", "replay", [])
    assert len(speed["phases"]["kernel"]["log_ratios"]) in (5, 10, 20, 40, 80)
    pixelgate("record", "spec.yaml", *DAWDLING).expect(0)
    assert pixelgate("run", "spec.yaml", *PROBE).expect(0).case["speed"]["verdict"] == "faster"


def test_a_thousandfold_slowdown_is_slower_and_no_timeout(pixelgate):
    pixelgate.spec(**INVERT, timeout="10s")
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    pixelgate("run", "spec.yaml", *DAWDLING).expect(4)


def test_replay_is_not_fooled_by_a_slow_hour(pixelgate):
    pixelgate.spec(**STEADY)
    pixelgate("record", "spec.yaml", *PROBE, env=SLEEPING).expect(0)
    pixelgate.scale_baseline(100)
    speed = pixelgate("run", "spec.yaml", *PROBE, env=SLEEPING).expect(0).case["speed"]
    assert (speed["verdict"], speed["method"]) == ("same", "replay")
    pixelgate.scale_baseline(0.000001)
    speed = pixelgate("run", "spec.yaml", *PROBE, env=SLEEPING).expect(0).case["speed"]
    assert speed["verdict"] == "inconclusive" and "both are slower" in speed["note"]


@needs_opencl
def test_replay_runs_opencl_code_and_its_launch_settings(pixelgate):
    keys = {"backends": "opencl", "iterations": 2, "gate": "kernel", "rounds": 2}
    pixelgate.spec(**keys, build_options="-DRECORDED")
    pixelgate("record", "spec.yaml").expect(0)
    baseline = pixelgate.baseline_path.read_text()
    pixelgate.spec(**keys)
    assert pixelgate("run", "spec.yaml").expect(0).case["speed"]["method"] == "replay"
    pixelgate.baseline_path.write_text(baseline.replace("-DRECORDED", "-Dint=broken"))
    assert "clBuildProgram" in pixelgate("run", "spec.yaml").case["speed"]["note"]


@needs_opencl
def test_a_replay_does_not_pair_transfers_which_are_the_same_code(pixelgate):
    pixelgate.spec(backends="opencl", iterations=2, rounds=2, threshold="10000%")
    pixelgate("record", "spec.yaml").expect(0)
    case = pixelgate("run", "spec.yaml").expect(0).case
    assert list(case["speed"]["phases"]) == ["kernel"]
    assert len(case["samples_ns"]["download"]) == 2
    changed = pixelgate("run", "spec.yaml", env={"POCL_AFFINITY": "0"}).expect(0).case
    assert changed["speed"]["phases"]["download"]["method"] == "stored"


def test_a_slower_library_that_both_sides_share_is_found_and_named(pixelgate):
    pixelgate.spec(**TIMED)
    linked = ("--pack", pack("probe_linked"))
    pixelgate("record", "spec.yaml", *linked,
              env={"LD_LIBRARY_PATH": str(BUILD / "packs/quick")}).expect(0)
    run = pixelgate("run", "spec.yaml", *linked,
                    env={"LD_LIBRARY_PATH": str(BUILD / "packs/slow")}).expect(4)
    (change,) = run.case["speed"]["changed"]
    assert change.startswith("library libpause: ") and change in run.stdout
    assert run.case["speed"]["method"] == "stored"


def test_changed_surroundings_withhold_same(pixelgate):
    pixelgate.spec(**STEADY)
    secrets = {"GPU_API_TOKEN": "hunter2", "GPU_SERVER": "user:hunter2@farm"}
    pixelgate("record", "spec.yaml", *PROBE, env={**SLEEPING, **secrets}).expect(0)
    assert "hunter2" not in pixelgate.baseline_path.read_text()
    changed = {**SLEEPING, **secrets, "OMP_WAIT_POLICY": "passive"}
    speed = pixelgate("run", "spec.yaml", *PROBE, env=changed).expect(0).case["speed"]
    assert speed["verdict"] == "inconclusive"
    assert speed["changed"] == ["variable OMP_WAIT_POLICY: none -> passive"]


def test_stored_code_that_is_damaged_gone_or_crashes_leaves_it_to_the_numbers(pixelgate):
    pixelgate.spec(**TIMED)
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    (code,) = pixelgate.baseline_path.parent.glob("code/*")

    def note(env=None):
        speed = pixelgate("run", "spec.yaml", *DAWDLING, env=env).expect(4).case["speed"]
        assert speed["method"] == "stored"
        return speed["note"]

    assert "signal 6" in note({"PROBE_BREAK_STORED": "1"})
    code.chmod(0o644)
    code.write_bytes(code.read_bytes() + b"x")
    assert code.name in note()
    code.unlink()
    assert code.name in note()


def test_numbers_from_other_hardware_judge_nothing(pixelgate):
    pixelgate.spec(**TIMED)
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    text = pixelgate.baseline_path.read_text()
    pixelgate.baseline_path.write_text(re.sub('"hardware": "[^"]*"', '"hardware": "abacus"', text))
    speed = pixelgate("run", "spec.yaml", *DAWDLING, "--no-replay").expect(0).case["speed"]
    assert speed["verdict"] == "new" and "abacus" in speed["note"]
    pixelgate("run", "spec.yaml", *DAWDLING).expect(4)


def test_the_reference_is_gated_only_when_named(pixelgate):
    pixelgate.spec(**{**TIMED, "backends": None, "rounds": 1})
    assert pixelgate("run", "spec.yaml", *PROBE).expect(0).cases[0]["speed"] is None
    named = pixelgate("run", "spec.yaml", *PROBE, "--backend", "reference").expect(0)
    assert named.case["speed"]["verdict"] == "new"


def test_compare_pairs_two_packs(pixelgate):
    pixelgate.spec(**TIMED)
    sides = ("--old-pack", pack("probe"), "--new-pack", pack("probe_dawdling"))
    run = pixelgate("compare", "spec.yaml", *sides).expect(4)
    speed = run.case["speed"]
    assert (speed["verdict"], speed["method"]) == ("slower", "paired")
    assert run.results["summary"]["geometric_mean"] == speed["ratio"]
    assert "geometric mean" in run.stdout.lower()


def test_compare_has_no_mean_without_a_verdict(pixelgate):
    pixelgate.spec(**{**TIMED, "rounds": 1})
    sides = ("--old-pack", pack("probe"), "--new-pack", pack("probe"))
    run = pixelgate("compare", "spec.yaml", *sides)
    assert run.expect(0).case["speed"]["verdict"] == "inconclusive"
    assert run.results["summary"]["geometric_mean"] is None


def test_compare_pairs_two_environments_and_checks_both(pixelgate):
    pixelgate.spec(**TIMED)
    run = pixelgate("compare", "spec.yaml", *PROBE, "--old-env", "PROBE_SLEEP_US=20000").expect(0)
    assert run.case["speed"]["verdict"] == "faster"
    run = pixelgate("compare", "spec.yaml", *PROBE, "--old-env", "PROBE_FLIP=kernel").expect(1)
    assert run.case["reason"].startswith("on the old side")


@needs_opencl
def test_compare_pairs_two_drivers(pixelgate):
    pixelgate.spec(iterations=1, rounds=2)
    pocl = pixelgate.environment["OCL_ICD_VENDORS"]
    run = pixelgate("compare", "spec.yaml", "--old-icd", pocl, "--new-icd", pocl).expect(0)
    assert (run.case["backend"], run.case["speed"]["method"]) == ("opencl", "paired")
    pixelgate.write("gone.icd", "libgone.so\n")
    run = pixelgate("compare", "spec.yaml", "--old-icd", "gone.icd").expect(3)
    assert "libgone.so" in run.case["reason"]


def test_history_names_the_commit_where_a_step_began(pixelgate):
    pixelgate.spec(**{**TIMED, "rounds": 3})
    for night in range(10):
        pixelgate("run", "spec.yaml", *PROBE, "--history", "nights.jsonl", "--commit", f"c{night}",
                  env={"PROBE_SLEEP_US": "30000" if night >= 6 else "0"}).expect(0)
    lines = (pixelgate.folder / "nights.jsonl").read_text().splitlines()
    assert [json.loads(line)["commit"] for line in lines] == [f"c{night}" for night in range(10)]
    assert "c6" in pixelgate("history", "nights.jsonl").expect(0).stdout
    pixelgate("history", "absent.jsonl").expect(2)


def test_calibrate_ends_in_rates_and_a_threshold(pixelgate):
    pixelgate.spec(**STEADY)
    run = pixelgate("calibrate", "spec.yaml", *PROBE, "--trials", 2, env=SLEEPING).expect(0)
    assert run.stdout.splitlines()[-3:] == [
        "false-alarm rate: 0% (0 of 2 unchanged cases)",
        "detection rate:   100% (2 of 2 cases with 400% more work)",
        "threshold to use: 200%",
    ]
