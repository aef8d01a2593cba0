"""`record`, and what a baseline demands of later runs."""

import json
import shutil
import signal
import time

import pytest
from conftest import needs_opencl
from probe import DAWDLING, INVERT, PROBE

QUICK = {**INVERT, "iterations": 1, "rounds": 1}


def stored_code(pixelgate):
    return sorted(path.name for path in pixelgate.baseline_path.parent.glob("code/*"))


def named(*names, **keys):
    return json.dumps([{**QUICK, "name": name, **keys} for name in names])


def test_run_never_changes_a_baseline(pixelgate):
    pixelgate.spec(**QUICK)
    assert pixelgate("record", "spec.yaml", *PROBE).expect(0).results["recorded"] == 1
    before = pixelgate.baseline_path.read_bytes()
    pixelgate("run", "spec.yaml", *PROBE).expect(0)
    assert pixelgate.baseline_path.read_bytes() == before
    assert str(pixelgate.folder).encode() not in before


def test_a_named_baseline_must_be_there(pixelgate):
    pixelgate.spec(**QUICK)
    pixelgate("record", "spec.yaml", *PROBE, "--baselines", "b", "--machine", "one").expect(0)
    pixelgate("run", "spec.yaml", *PROBE, "--baselines", "b", "--machine", "one").expect(0)
    run = pixelgate("run", "spec.yaml", *PROBE, "--baselines", "b", "--machine", "two").expect(2)
    assert '"two"' in run.stderr


def test_a_filtered_record_keeps_the_rest_and_prunes_unused_code(pixelgate):
    pixelgate.write("spec.yaml", named("a", "b"))
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    first_a, first_b = pixelgate.baseline["cases"].values()
    pixelgate("record", "spec.yaml", *DAWDLING, "--filter", "a/*").expect(0)
    a, b = pixelgate.baseline["cases"].values()
    assert b == first_b and a["code"] != first_a["code"]
    assert stored_code(pixelgate) == sorted([a["code"]["pack"], b["code"]["pack"]])
    pixelgate("record", "spec.yaml", *DAWDLING, "--filter", "b/*").expect(0)
    assert stored_code(pixelgate) == [a["code"]["pack"]]


def test_a_reference_that_changed_with_its_kernel_is_wrong_until_accepted(pixelgate):
    pixelgate.spec(**{**INVERT, "iterations": 0})
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    both = {"PROBE_FLIP": "both"}
    assert "--accept-output" in pixelgate("run", "spec.yaml", *PROBE, env=both).expect(1).stdout
    pixelgate("record", "spec.yaml", *PROBE, env=both).expect(1)
    pixelgate("record", "spec.yaml", *PROBE, "--accept-output", env=both).expect(0)
    pixelgate("run", "spec.yaml", *PROBE, env=both).expect(0)
    pixelgate("run", "spec.yaml", *PROBE).expect(1)


@needs_opencl
def test_a_lost_device_fails_the_night(pixelgate):
    pixelgate.spec()
    pixelgate("record", "spec.yaml").expect(0)
    (pixelgate.folder / "none").mkdir()
    lost = {"OCL_ICD_VENDORS": "none"}
    case = pixelgate("run", "spec.yaml", env=lost).expect(3).cases[-1]
    assert (case["target"], case["status"]) == ("opencl.pocl.cpu.0", "error")
    assert case["id"] in pixelgate("list", "spec.yaml", "--baselines", "baselines", env=lost).stdout
    pixelgate("run", "spec.yaml", "--filter", case["id"], "--ctest", env=lost).expect(3)
    pixelgate("run", "spec.yaml", "--backend", "openmp", env=lost).expect(0)
    pixelgate("run", "spec.yaml", "--filter", "*/openmp", env=lost).expect(0)
    pixelgate("record", "spec.yaml", env=lost).expect(3)
    assert case["id"] in pixelgate.baseline["cases"]
    pixelgate("record", "spec.yaml", "--prune", env=lost).expect(0)
    pixelgate("run", "spec.yaml", env=lost).expect(0)


def test_a_recorded_case_cannot_slip_away_as_a_skip(pixelgate):
    pixelgate.spec(**{**QUICK, "backends": ["reference", "openmp"]})
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    run = pixelgate("run", "spec.yaml", *PROBE, env={"PROBE_DECLINE": "1"}).expect(3)
    assert "the probe declines" in run.cases[1]["reason"]


def test_a_workload_that_left_its_spec_fails_but_other_specs_do_not_count(pixelgate):
    pixelgate.write("one.yaml", named("a", "b"))
    pixelgate.write("two.yaml", named("c"))
    pixelgate("record", "one.yaml", "two.yaml", *PROBE).expect(0)
    pixelgate("run", "one.yaml", *PROBE).expect(0)
    pixelgate.write("one.yaml", named("a"))
    assert pixelgate("run", "one.yaml", *PROBE).expect(3).cases[-1]["name"] == "b"
    pixelgate("record", "one.yaml", *PROBE, "--prune").expect(0)
    assert [entry["name"] for entry in pixelgate.baseline["cases"].values()] == ["a", "c"]


def test_a_changed_workload_is_new(pixelgate):
    image = pixelgate.folder / "in.pgm"
    image.write_bytes(b"P5 8 8 255\n" + bytes(64))
    pixelgate.spec(**{**QUICK, "size": None, "input": "in.pgm"})
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    image.write_bytes(b"P5 8 8 255\n" + bytes(range(64)))
    assert pixelgate("run", "spec.yaml", *PROBE).expect(0).case["speed"]["verdict"] == "new"
    pixelgate.spec(**QUICK)
    assert pixelgate("run", "spec.yaml", *PROBE).expect(0).case["speed"]["verdict"] == "new"


def test_a_checkout_can_move(pixelgate):
    (pixelgate.folder / "here").mkdir()
    (pixelgate.folder / "here/in.pgm").write_bytes(b"P5 8 8 255\n" + bytes(64))
    pixelgate.spec("here/spec.yaml", **{**QUICK, "size": None, "input": "in.pgm"})
    pixelgate("record", "here/spec.yaml", *PROBE, "--baselines", "here/b").expect(0)
    shutil.move(pixelgate.folder / "here", pixelgate.folder / "there")
    run = pixelgate("run", "there/spec.yaml", *PROBE, "--baselines", "there/b").expect(0)
    assert run.case["speed"]["method"] == "replay"


@pytest.mark.parametrize("spoil, part", [
    (lambda text: text[: len(text) // 2], "damaged"),
    (lambda text: "", "damaged"),
    (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
])
def test_a_damaged_or_newer_baseline_is_refused_and_kept(pixelgate, spoil, part):
    pixelgate.spec(**QUICK)
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    spoiled = spoil(pixelgate.baseline_path.read_text())
    pixelgate.baseline_path.write_text(spoiled)
    for command in ("run", "record"):
        stderr = pixelgate(command, "spec.yaml", *PROBE).expect(2).stderr
        assert "baseline.json" in stderr and part in stderr
    assert pixelgate.baseline_path.read_text() == spoiled
    assert len(stored_code(pixelgate)) == 1


def test_a_baseline_survives_kill_9_during_record(pixelgate):
    pixelgate.write("spec.yaml", named(*"abcdefgh"))
    start = time.monotonic()
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    duration = time.monotonic() - start
    moments = 30
    for moment in range(moments):
        without_code = ("--no-replay",) if moment % 2 else ()
        process = pixelgate.start("record", "spec.yaml", *PROBE, *without_code)
        time.sleep(2 * duration * moment / moments)
        process.send_signal(signal.SIGKILL)
        process.communicate()
        entries = pixelgate.baseline["cases"].values()
        assert len(entries) == 8
        assert {code for e in entries for code in e["code"].values()} <= set(stored_code(pixelgate))
    pixelgate("run", "spec.yaml", *PROBE).expect(0)


def test_records_at_once_lose_nothing(pixelgate):
    pixelgate.write("spec.yaml", named(*"abcdef"))
    # With a lock each, as on hosts that share a folder, nothing makes them take turns.
    processes = [
        pixelgate.start("record", "spec.yaml", *PROBE, "--filter", f"{name}/*", "--out", name,
                        env={"PIXELGATE_LOCK": f"{name}.lock"})
        for name in "abcdef"
    ]
    for process in processes:
        pixelgate.finish(process).expect(0)
    assert [entry["name"] for entry in pixelgate.baseline["cases"].values()] == list("abcdef")


@pytest.mark.parametrize("folder", ["specs", "."])
def test_a_spec_that_left_its_folder_fails(pixelgate, folder):
    pixelgate.write("specs/one.yaml", named("a"))
    two = pixelgate.write("specs/deeper/two.yaml", named("b"))
    pixelgate("record", folder, *PROBE).expect(0)
    two.unlink()
    pixelgate("run", "specs/one.yaml", *PROBE).expect(0)
    assert pixelgate("run", folder, *PROBE).expect(3).cases[-1]["name"] == "b"


@pytest.mark.parametrize("keys", [{"gate": "upload"}, {"iterations": 0}])
def test_the_gate_cannot_be_switched_off_without_a_word(pixelgate, keys):
    pixelgate.spec(**QUICK)
    pixelgate("record", "spec.yaml", *PROBE).expect(0)
    pixelgate.spec(**{**QUICK, **keys})
    run = pixelgate("run", "spec.yaml", *PROBE, "--fail-on", "inconclusive").expect(4)
    assert "nothing to judge" in run.stdout


def test_what_goes_uncovered_is_noted(pixelgate):
    pixelgate.spec(**{**QUICK, "size": ["8x8", "9x9"]})
    assert "holds no baseline" in pixelgate("run", "spec.yaml", *PROBE).expect(0).stdout
    assert pixelgate("record", "spec.yaml", *PROBE).expect(0).results["notes"] == []
    elsewhere = pixelgate("run", "spec.yaml", *PROBE, "--machine", "other").expect(0)
    assert f"--machine could name {pixelgate.baseline_path.parent.name}" in elsewhere.stdout
    pixelgate.spec(**{**QUICK, "size": "8x8"})
    run = pixelgate("run", "spec.yaml", *PROBE, "--filter", "inv*", "--filter", "blru*").expect(0)
    typo, dropped = run.results["notes"]
    assert "blru*" in typo and "invert/9x9x1-u8/openmp" in dropped
