"""A full disk, a read-only folder or an odd name loses nothing, and nothing lands elsewhere."""

import ctypes
import fcntl
import json
import resource
import signal

import pytest
from probe import PROBE

TIMED = dict(operation="copy", size="8x8", backends="openmp", iterations=2, warmup=0, rounds=1)
RECORD = ("record", "spec.yaml", "--machine", "box", "--history", "log/nights.jsonl")
REPORTS = ["failures.csv", "junit.xml", "report.html", "results.json"]
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def files(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def with_room(pixelgate, room_bytes, *arguments, env=None):
    """No file can grow beyond `room_bytes`."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes))

    return pixelgate.finish(pixelgate.start(*arguments, env=env, preexec_fn=limit))


def obey_permissions():
    """Root would write anyway. For anybody else this fails, and is not needed."""
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


@pytest.fixture
def recorded(pixelgate):
    pixelgate.spec(**TIMED)
    pixelgate(*RECORD).expect(0)
    return files(pixelgate.folder)


def test_with_no_room_nothing_runs_and_the_last_reports_stay(pixelgate, recorded):
    assert "journal.jsonl: File too large" in with_room(pixelgate, 0, *RECORD).expect(2).stderr
    after = files(pixelgate.folder)
    assert {name.removesuffix(".stale"): data for name, data in after.items()} == recorded


def test_a_disk_that_fills_up_keeps_baseline_history_and_reports(pixelgate, recorded):
    room_bytes = 8192  # for the shared images, which count as a file
    history = pixelgate.folder / "log/nights.jsonl"
    night = history.read_text()
    history.write_text(night.ljust(room_bytes - 10, "\n"))
    pixelgate.spec(**TIMED, seed=list(range(40)))
    outcome = with_room(pixelgate, room_bytes, *RECORD).expect(3)
    for name in ["baseline.json", "nights.jsonl", "journal.jsonl", *REPORTS[1:]]:
        assert f"{name}: File too large" in outcome.stdout
    after = files(pixelgate.folder)
    assert not [name for name in after if ".partial" in name] and outcome.results is None
    for name, data in recorded.items():
        if name.startswith("baselines"):
            assert after[name] == data
    for name in REPORTS:
        assert after[f"pixelgate-out/{name}.stale"] == recorded[f"pixelgate-out/{name}"]

    pixelgate(*RECORD).expect(0)
    nights = [json.loads(line) for line in history.read_text().splitlines() if line]
    assert [len(night["cases"]) for night in nights] == [1, 40]


def test_a_run_resumes_from_a_journal_that_filled_the_disk(pixelgate):
    spec = pixelgate.spec(**TIMED, seed=list(range(40)))
    with_room(pixelgate, 8192, "run", spec).expect(3)
    outcome = pixelgate("run", spec, "--resume").expect(0)
    assert 0 < outcome.results["resumed"] < len(outcome.cases) == 40


@pytest.mark.parametrize("form", ["text", "junit", "markdown", "html", "csv", "benchmark"])
def test_a_report_that_cannot_be_printed_fails(pixelgate, recorded, form):
    with open("/dev/full", "w") as full:
        process = pixelgate.start("report", "pixelgate-out", "--format", form, stdout=full)
    assert "cannot write to standard output" in process.communicate()[1]
    assert process.returncode == 3


@pytest.mark.parametrize(
    "locked, code", [("pixelgate-out", 2), ("baselines/box", 3), ("log/nights.jsonl", 3)]
)
def test_what_is_read_only_is_named_and_kept(pixelgate, recorded, locked, code):
    (pixelgate.folder / locked).chmod(0o555)
    process = pixelgate.start(*RECORD, preexec_fn=obey_permissions)
    outcome = pixelgate.finish(process).expect(code)
    said = outcome.stdout + outcome.stderr
    assert locked in said and "Permission denied" in said
    assert outcome.case["status"] == "pass"
    after = files(pixelgate.folder)
    assert all(after[name] == data for name, data in recorded.items() if name.startswith(locked))


def test_wrong_output_stays_wrong_when_its_images_cannot_be_saved(pixelgate):
    spec = pixelgate.spec(operation="invert", backends="openmp")
    pixelgate.write("pixelgate-out/images", "in the way")
    outcome = pixelgate("run", spec, *PROBE, env={"PROBE_FLIP": "kernel"}).expect(1)
    assert outcome.case["status"] == "wrong" and "is not a folder" in outcome.stdout


@pytest.mark.parametrize("name", ["../../../x", "..", "~/x", "a/../../../x"])
def test_a_name_writes_nothing_outside_the_output_folder(pixelgate, name):
    spec = pixelgate.write("spec.yaml", json.dumps({**TIMED, "name": name}))
    case = pixelgate("run", spec, "--save-images", "--out", "a/b/out").expect(0).case
    inside = {f"a/b/out/{file}" for file in [*REPORTS, "journal.jsonl", case["output"]]}
    assert set(files(pixelgate.folder)) == {"spec.yaml", "lock", *inside}


def test_a_machines_name_cannot_leave_the_baselines(pixelgate):
    outcome = pixelgate("record", pixelgate.spec(**TIMED), "--machine", "../x").expect(2)
    assert "cannot hold a /" in outcome.stderr and set(files(pixelgate.folder)) == {"spec.yaml"}


def test_merge_copies_nothing_from_outside_a_shard(pixelgate):
    results = pixelgate("run", pixelgate.spec(**TIMED), "--out", "shard").expect(0).results
    results["cases"][0]["output"] = "../spec.yaml"
    pixelgate.write("shard/results.json", json.dumps(results))
    assert pixelgate("merge", "shard").expect(0).case["output"] is None
    assert sorted(files(pixelgate.folder / "pixelgate-out")) == REPORTS


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_that_dies_before_its_first_case_leaves_no_scratch(pixelgate, number):
    with open(pixelgate.environment["PIXELGATE_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = pixelgate.start("run", pixelgate.spec(backends="opencl"))
        assert "waiting for another run" in process.stderr.readline()
        assert list((pixelgate.folder / "tmp").iterdir())
        process.send_signal(number)
        pixelgate.finish(process).expect(-number)
    assert not list((pixelgate.folder / "tmp").iterdir())
