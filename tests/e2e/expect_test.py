"""--expect, --skips, --flakes and failures.csv."""

import pytest
from farm import IDS, failures, four_copies, junit, statuses, strike
from faults import Fault

FAILURES = [
    ("flip", {}, "wrong", "Fail", 1),
    ("crash", {}, "crash", "Crash", 3),
    ("fail", {"value": -5}, "error", "Missing", 3),
]


def run(pixelgate, text, *more, fault=None, option="--expect"):
    (pixelgate.folder / "known").write_bytes(text if isinstance(text, bytes) else text.encode())
    spec = four_copies(pixelgate)
    return pixelgate("run", spec, option, "known", *more, env=fault and fault.env)


@pytest.mark.parametrize("fault, settings, status, word, code", FAILURES)
def test_failures_of_one_run_are_the_next_runs_expectations(
    pixelgate, fault, settings, status, word, code
):
    run(pixelgate, "", fault=strike(pixelgate, fault, 2, **settings)).expect(code)
    assert failures(pixelgate) == f"{IDS[1]},{word}\n"

    env = strike(pixelgate, fault, 2, **settings).env
    again = pixelgate("run", "spec.yaml", "--expect", "pixelgate-out/failures.csv", env=env)
    assert statuses(again.expect(0)) == ["pass", status, "pass", "pass"]
    source = "pixelgate-out/failures.csv:1"
    assert again.cases[1]["expectation"] == {"status": word, "source": source, "met": True}
    assert failures(pixelgate) == f"{IDS[1]},{word}\n"
    assert f"known-failure {IDS[1]}" in again.stdout and "1 failed as expected" in again.stdout
    assert junit(pixelgate).find(".//skipped").get("message").startswith("failed as expected")


def test_an_expected_timeout(pixelgate):
    spec = pixelgate.spec(operation="copy", variant="plain", backends=["opencl"], timeout="2s")
    hang = Fault(pixelgate, "hang", at="clCreateKernel").env
    case = pixelgate("run", spec, env=hang).expect(3).case
    assert failures(pixelgate) == f"{case['id']},Timeout\n"
    pixelgate("run", spec, "--expect", "pixelgate-out/failures.csv", env=hang).expect(0)


def test_another_kind_of_failure_fails(pixelgate):
    outcome = run(pixelgate, f"{IDS[1]},Fail", fault=strike(pixelgate, "crash", 2)).expect(3)
    assert outcome.cases[1]["expectation"]["met"] is False
    assert "as Fail at known:1" in outcome.stdout
    assert failures(pixelgate) == f"{IDS[1]},Crash\n"


def test_an_unexpected_pass_fails_once(pixelgate):
    outcome = run(pixelgate, f"# bug 7\n{IDS[0]},Crash\n").expect(4)
    assert statuses(outcome) == ["pass"] * 4
    assert "exit 4: unexpected pass" in outcome.stdout and "remove known:2" in outcome.stdout
    assert junit(pixelgate).find(".//failure").get("type") == "unexpected-pass"
    assert failures(pixelgate) == f"{IDS[0]},UnexpectedPass\n"
    run(pixelgate, failures(pixelgate)).expect(0)
    assert failures(pixelgate) == ""


@pytest.mark.parametrize(
    "option, text, carried",
    [("--expect", f"{IDS[2]},Skip\n", True), ("--skips", "/2[2]x[0-9]+x # hangs\n", False)],
)
def test_a_skip_is_not_run_and_says_why(pixelgate, option, text, carried):
    counter = Fault(pixelgate, "sleep", at="clCreateKernel", value=1)
    outcome = run(pixelgate, text, "--fail-on", "skip", fault=counter, option=option).expect(0)
    assert statuses(outcome) == ["pass", "pass", "skip", "pass"]
    assert counter.fired == 3
    assert "known:1" in outcome.cases[2]["reason"]
    assert failures(pixelgate) == (text if carried else "")


def test_skipping_everything_is_not_green(pixelgate):
    assert "no case ran" in run(pixelgate, "copy", option="--skips").expect(3).stdout


def test_a_skip_neither_fails_nor_prunes_a_recorded_case(pixelgate):
    spec = four_copies(pixelgate)
    pixelgate("record", spec).expect(0)
    run(pixelgate, "20x9", option="--skips").expect(0)
    pixelgate("record", spec, "--skips", "known", "--prune").expect(0)
    assert sorted(pixelgate.baseline["cases"]) == IDS


@pytest.mark.parametrize("option, text", [("--expect", f"{IDS[1]},Flake"), ("--flakes", "21x9")])
def test_a_flake_may_pass_or_fail_but_covers_no_other_case(pixelgate, option, text):
    run(pixelgate, text, option=option).expect(0)
    flaked = run(pixelgate, text, option=option, fault=strike(pixelgate, "flip", 2)).expect(0)
    assert flaked.cases[1]["status"] == "wrong"
    run(pixelgate, text, option=option, fault=strike(pixelgate, "flip", 3)).expect(1)


def test_a_line_for_a_case_outside_the_run_is_harmless(pixelgate):
    run(pixelgate, f"{IDS[0]},Fail\ngone/1x1x1-u8/openmp,Crash", "--filter", IDS[1]).expect(0)


def test_a_line_may_be_for_one_machine(pixelgate):
    text = f'"{IDS[0]}@rig 1, left",Fail'
    run(pixelgate, text, "--machine", "rig 1, left").expect(4)
    run(pixelgate, text, "--machine", "other").expect(0)


@pytest.mark.parametrize(
    "form",
    [
        "\ufeff{},Fail\r\n\r\n",
        "# old\r{},Fail\r",
        "\n  {} ,  FAIL  \n",
        'Name,Status\n"{}","fail"\n,\n',
        "{};Fail;a remark",
        "sep=;\r\n{};Fail",
        "{}\tFail",
        "\t{}\t\tFail",
        "Status,Name\nFail,{}",
        ",case,status\n0,{},Fail",
        "\u00a0{}\u00a0,Fail\u00a0",
        "{},ExpectedFail,0.25",
        "{0},Fail # bug 7\n{0},Fail",
    ],
)
def test_files_as_people_save_them(pixelgate, form):
    run(pixelgate, form.format(IDS[0]), fault=strike(pixelgate, "flip", 1)).expect(0)


@pytest.mark.parametrize(
    "option, text, message",
    [
        ("--expect", "\r\na/b,Fial", 'known:2: unknown status "Fial"'),
        ("--expect", "a/b", "known:1: expected a case's id, a comma and a status"),
        ("--expect", "a/b,Fail\na/b,Crash", "known:2: a/b is Crash here, but Fail at known:1"),
        ("--expect", "```csv\na/b,Fail", 'known:1: "```csv" is no case'),
        ("--expect", "a/*,Fail", "patterns belong in --skips"),
        ("--expect", "a/b,Fail".encode("utf-16"), "known is not UTF-8"),
        ("--skips", "fine\n(open", 'known:2: "(open" is no regular expression'),
        ("--flakes", r"\d+x9", "known:1: a POSIX regular expression has no \\d"),
    ],
)
def test_a_bad_line_is_named_and_nothing_runs(pixelgate, option, text, message):
    outcome = run(pixelgate, text, option=option).expect(2)
    assert message in outcome.stderr
    assert outcome.results is None


def test_a_missing_file_is_refused(pixelgate):
    assert "absent.csv" in run(pixelgate, "", "--expect", "absent.csv").expect(2).stderr
