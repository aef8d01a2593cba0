"""The journal, --resume, and what is left when a run is cut short."""

import json
import os
import pathlib
import signal
import time

import pytest
from conftest import HANG_LIMIT_S
from farm import IDS, four_copies, junit, statuses, statuses_by_id, strike
from faults import Fault

JOURNAL = "pixelgate-out/journal.jsonl"


def wait_until(condition):
    deadline = time.monotonic() + HANG_LIMIT_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state(pid):
    """Its letter; a process that is gone counts as a zombie."""
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def cut_short(pixelgate, number, workers_first=False, options=()):
    """Sends the signal while the third case hangs, and sees that every worker goes."""
    hang = strike(pixelgate, "hang", 3)
    process = pixelgate.start(
        "run",
        four_copies(pixelgate),
        *options,
        env=hang.env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: hang.fired or process.poll() is not None)
    children = pathlib.Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    workers = [int(pid) for pid in children.split()]
    assert "T" in map(state, workers) and len(workers) > 1
    if workers_first:
        process.send_signal(signal.SIGSTOP)
        for pid in workers:
            os.kill(pid, number)
        wait_until(lambda: "Z" in map(state, workers))
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)
    outcome = pixelgate.finish(process).expect(-number)
    wait_until(lambda: set(map(state, workers)) == {"Z"})
    return outcome


def resume(pixelgate, *more):
    """The outcome, and how many cases really ran."""
    counter = Fault(pixelgate, "sleep", at="clCreateKernel", value=1)
    return pixelgate("run", "spec.yaml", "--resume", *more, env=counter.env), counter.fired


def test_the_case_that_was_running_at_a_kill_is_not_repeated(pixelgate):
    assert cut_short(pixelgate, signal.SIGKILL).results is None
    for expected_runs in (1, 0):
        outcome, runs = resume(pixelgate)
        assert statuses(outcome.expect(3)) == ["pass", "pass", "crash", "pass"]
        assert "machine went down" in outcome.cases[2]["reason"]
        assert IDS[2] in outcome.cases[2]["rerun"]
        assert runs == expected_runs


def test_a_kill_loses_no_list_of_known_failures_in_the_output_folder(pixelgate):
    known = pixelgate.write("pixelgate-out/failures.csv", f"{IDS[2]},Crash\n")
    cut_short(pixelgate, signal.SIGKILL, options=["--expect", known])
    outcome, _ = resume(pixelgate, "--expect", known)
    assert statuses(outcome.expect(0)) == ["pass", "pass", "crash", "pass"]


@pytest.mark.parametrize(
    "number, workers_first",
    [(signal.SIGINT, False), (signal.SIGTERM, False), (signal.SIGTERM, True)],
)
def test_an_interruption_leaves_a_report_and_its_case_runs_again(pixelgate, number, workers_first):
    partial = cut_short(pixelgate, number, workers_first)
    assert statuses(partial) == ["pass", "pass"]
    assert (partial.results["complete"], partial.results["exit"]) == (False, 3)
    assert "INTERRUPTED" in partial.stdout
    assert junit(pixelgate).get("errors") == "1"
    assert not list((pixelgate.folder / "tmp").iterdir())

    outcome, runs = resume(pixelgate)
    assert (runs, outcome.expect(0).results["resumed"]) == (2, 2)
    assert [case["id"] for case in outcome.cases] == IDS


@pytest.mark.parametrize("tail", [b"", b"\0" * 300])
def test_a_torn_record_is_run_again_and_earlier_failures_stay(pixelgate, tail):
    whole = pixelgate("run", four_copies(pixelgate), env=strike(pixelgate, "flip", 1).env)
    journal = pixelgate.folder / JOURNAL
    text = journal.read_bytes()
    journal.write_bytes(text[: text.rindex(b'{"case"') + 40] + tail)
    outcome, runs = resume(pixelgate)
    assert (statuses_by_id(outcome.expect(1)), runs) == (statuses_by_id(whole), 1)
    assert (pixelgate.folder / "pixelgate-out" / outcome.cases[0]["output"]).exists()
    assert [json.loads(line) for line in journal.read_text().splitlines()][0]["format"] == 1


def test_kept_cases_meet_todays_expectations(pixelgate):
    pixelgate("run", four_copies(pixelgate), env=strike(pixelgate, "flip", 1).env).expect(1)
    outcome, runs = resume(pixelgate, "--expect", "pixelgate-out/failures.csv")
    assert (outcome.code, runs) == (0, 0)


def test_without_a_journal_or_without_resume_everything_runs(pixelgate):
    four_copies(pixelgate)
    outcome, runs = resume(pixelgate)
    assert (outcome.code, runs) == (0, 4)
    pixelgate("run", "spec.yaml", env=strike(pixelgate, "flip", 1).env).expect(1)


@pytest.mark.parametrize(
    "before, what",
    [
        (["record", "--baselines", "elsewhere"], "command"),
        (["run", "--machine", "other"], "machine"),
        (["run", "--filter", "*20x9*"], "selection"),
        (["run", "--shard", "1/2"], "shard"),
        (["run", "--no-replay"], "list of options"),
    ],
)
def test_the_journal_of_another_run_is_refused_and_kept(pixelgate, before, what):
    earlier = pixelgate(*before, four_copies(pixelgate)).expect(0)
    journal = (pixelgate.folder / JOURNAL).read_text()
    outcome, runs = resume(pixelgate)
    assert f"another {what}" in outcome.expect(2).stderr
    assert (runs, outcome.results) == (0, None)
    stale = pixelgate.folder / "pixelgate-out/results.json.stale"
    assert json.loads(stale.read_text()) == earlier.results
    assert (pixelgate.folder / JOURNAL).read_text() == journal


def test_a_changed_spec_or_driver_is_refused(pixelgate):
    spec = four_copies(pixelgate)
    pixelgate("run", spec).expect(0)
    newer = Fault(pixelgate, "version", replace="-next").env
    assert "drivers" in pixelgate("run", spec, "--resume", env=newer).expect(2).stderr
    spec.write_text(spec.read_text().replace("{", '{"seed": 7, ', 1))
    assert "another spec content" in resume(pixelgate)[0].expect(2).stderr


@pytest.mark.parametrize("header, message", [('{"format": 2}', "format 2"), ("?", "damaged")])
def test_an_unreadable_journal_is_refused(pixelgate, header, message):
    four_copies(pixelgate)
    pixelgate.write(JOURNAL, header + "\n")
    assert message in resume(pixelgate)[0].expect(2).stderr


def test_record_refuses_to_resume(pixelgate):
    outcome = pixelgate("record", four_copies(pixelgate), "--resume").expect(2)
    assert "record cannot --resume" in outcome.stderr


def test_resuming_a_finished_run_adds_no_night_to_the_history(pixelgate):
    spec = pixelgate.spec(backends=["openmp"], iterations=1, warmup=0, rounds=1)
    command = ["run", spec, "--history", "history.jsonl", "--resume"]
    first = pixelgate(*command).expect(0)
    history = (pixelgate.folder / "history.jsonl").read_text()
    second = pixelgate(*command).expect(0)
    assert second.cases == first.cases
    assert second.results["duration_ns"] >= first.case["duration_ns"]
    assert (pixelgate.folder / "history.jsonl").read_text() == history


def test_a_run_that_ended_before_its_history_gets_it_on_resuming(pixelgate):
    spec = pixelgate.spec(backends=["openmp"], iterations=1, warmup=0, rounds=1)
    command = ["run", spec, "--history", "history.jsonl", "--resume"]
    pixelgate(*command).expect(0)
    history = pixelgate.folder / "history.jsonl"
    night = history.read_text()
    history.write_text("")
    assert pixelgate(*command).expect(0).results["resumed"] == 1
    assert history.read_text() == night


@pytest.mark.parametrize("command", ["run", "list"])
def test_a_closed_pipe_loses_no_report_and_leaves_no_scratch(pixelgate, command):
    sizes = [f"{width}x3" for width in range(1, 201)]  # more lines than stdio holds back
    spec = pixelgate.spec(operation="copy", variant="plain", backends=["opencl"], size=sizes)
    process = pixelgate.start(command, spec)
    process.stdout.close()
    assert process.wait(HANG_LIMIT_S) == -signal.SIGPIPE
    assert process.stderr.read() == ""
    assert not list((pixelgate.folder / "tmp").iterdir())
    if command == "run":
        assert junit(pixelgate).get("tests") == "200"
        assert "200 right" in pixelgate("report", "pixelgate-out").stdout
