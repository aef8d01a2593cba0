"""A command without results leaves no earlier report to pass for its own, and loses none."""

import pytest

OUT = ("--out", "night")


@pytest.fixture
def earlier(pixelgate):
    """The content of each file that a good run left."""
    pixelgate("run", pixelgate.spec(backends="openmp"), *OUT).expect(0)
    return files(pixelgate)


def files(pixelgate):
    return {path.name: path.read_bytes() for path in (pixelgate.folder / "night").iterdir()}


def set_aside(earlier, *kept):
    kept = ("journal.jsonl", *kept)
    return {name if name in kept else f"{name}.stale": data for name, data in earlier.items()}


@pytest.mark.parametrize(
    "command",
    [
        ["run", "nowhere.yaml"],
        ["run"],
        ["record", "spec.yaml", "--no-such-option"],
        ["run", "spec.yaml", "--baselines", "nowhere"],
        ["compare", "spec.yaml", "--shard", "3/2"],
        ["explain", "nowhere.yaml"],
        ["merge", "nowhere"],
    ],
    ids=" ".join,
)
def test_exit_2_sets_the_reports_aside(pixelgate, earlier, command):
    refused = pixelgate(*command, *OUT).expect(2)
    assert "reports in night now end in .stale" in refused.stderr
    assert files(pixelgate) == set_aside(earlier)


def test_they_can_be_read_until_there_are_new_ones(pixelgate, earlier):
    for _ in range(2):
        pixelgate("run", "nowhere.yaml", *OUT).expect(2)
    again = pixelgate("report", "night/results.json.stale", "--format", "junit").expect(0)
    assert again.stdout.encode() == earlier["junit.xml"]
    assert ".stale" not in pixelgate("run", "spec.yaml", *OUT).expect(0).stderr
    assert files(pixelgate).keys() == earlier.keys()


def test_a_lock_that_cannot_be_taken_does_the_same(pixelgate, earlier):
    pixelgate("run", "spec.yaml", *OUT, env={"PIXELGATE_LOCK": "nowhere/lock"}).expect(3)
    assert files(pixelgate) == set_aside(earlier)


def test_an_input_keeps_its_name(pixelgate, earlier):
    pixelgate("run", "nowhere.yaml", "--expect", "./night/failures.csv", *OUT).expect(2)
    assert files(pixelgate) == set_aside(earlier, "failures.csv")


def test_other_commands_and_folders_are_left_alone(pixelgate, earlier):
    pixelgate("run", "--help", *OUT).expect(0)
    pixelgate("repro", "no/such/case", *OUT).expect(2)
    pixelgate("run", "--no-such-option", "--out", "another").expect(2)
    assert files(pixelgate) == earlier


@pytest.mark.parametrize("out", ["notes.txt", "notes.txt/night"])
def test_a_file_in_place_of_the_folder_is_named(pixelgate, out):
    notes = pixelgate.write("notes.txt", "mine")
    refused = pixelgate("run", pixelgate.spec(backends="openmp"), "--out", out).expect(2)
    assert "notes.txt exists and is not a folder" in refused.stderr
    assert notes.read_text() == "mine"
