"""Each format of `report`, as an independent reader sees it."""

import csv
import io
import json
import subprocess
import xml.etree.ElementTree as ElementTree

import junitparser
import pytest

from conftest import PROGRAM, SOURCE, needs_opencl
from probe import INVERT, PROBE

AWKWARD_TEXTS = [
    "a|b \\| c \\\\| d\\",
    "`x` ``y`` ```",
    "`" * 100 + " <b>bold</b> " + "`" * 99,
    "</details><img src=x> <!-- &amp; ]]>",
    "@octocat #1 :smile: www.example.com a@example.com",
    "**b** _i_ ~~s~~ [l](u) ![i](u) $x$",
    "one\n\n# two\r\n```\n| a | b |\n|---|---|",
    ' "quoted", and é 中 ',
]


def report(pixelgate, name, source="pixelgate-out"):
    """As bytes would be saved, without Python's translation of line ends."""
    command = [PROGRAM, "report", source, "--format", name]
    return subprocess.check_output(command, cwd=pixelgate.folder).decode()


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


def render(markdown):
    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    html = subprocess.check_output(["cmark-gfm", "--unsafe", *extensions], input=markdown.encode())
    return ElementTree.fromstring(f"<body>{html.decode()}</body>")


def night_with(pixelgate, text):
    """Saves results with a case of every kind, in which users' and drivers' texts are `text`."""
    def replace(value):
        if isinstance(value, dict):
            kept = ("status", "verdict", "phase")
            return {key: item if key in kept else replace(item) for key, item in value.items()}
        if isinstance(value, list):
            return [replace(item) for item in value]
        return text if isinstance(value, str) else value

    night = json.loads((SOURCE / "tests/unit/reports/night.json").read_text())
    pixelgate.write("pixelgate-out/results.json", json.dumps(replace(night)))


def one_line(text):
    return text.replace("\r", " ").replace("\n", " ")


def skeleton(element):
    """All of a page but the content of its code."""
    own = None if element.tag == "code" else element.text
    return element.tag, own, element.tail, [skeleton(child) for child in element]


@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_markdown_shows_any_text_as_code_and_keeps_its_structure(pixelgate, text):
    night_with(pixelgate, "plain")
    plain = render(report(pixelgate, "markdown"))
    night_with(pixelgate, text)
    page = render(report(pixelgate, "markdown"))
    assert skeleton(page) == skeleton(plain)
    assert [code.text for code in page.findall("h3/code[2]")] == [one_line(text)] * 3
    assert [code.text for code in page.findall(".//td[2]/code")] == [one_line(text)] * 6
    assert one_line(text) + "\n" in [code.text for code in page.findall("pre/code")]


@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_csv_and_junit_give_any_text_back(pixelgate, text):
    night_with(pixelgate, text)
    guard = "'" if text.startswith("@") else ""
    devices = [row["device"] for row in rows_of(report(pixelgate, "csv"))]
    assert devices == [guard + one_line(text)] * 9
    suite, _ = junitparser.JUnitXml.fromstring(report(pixelgate, "junit").encode())
    assert [case.name for case in suite] == [one_line(text)] * 9


def test_junitparser_counts_what_the_run_counted():
    night = SOURCE / "tests/unit/reports/night.json"
    xml = subprocess.check_output([PROGRAM, "report", night, "--format", "junit"])
    suites = junitparser.JUnitXml.fromstring(xml)
    stated = (suites.tests, suites.failures, suites.errors, suites.skipped)
    suites.update_statistics()
    assert stated == (suites.tests, suites.failures, suites.errors, suites.skipped) == (10, 2, 2, 2)


@needs_opencl
def test_csv_and_benchmark_hold_the_numbers_of_a_real_run(pixelgate):
    pixelgate.spec(iterations=3, rounds=3, backends=["openmp", "opencl"])
    pixelgate("record", "spec.yaml").expect(0)
    run = pixelgate("run", "spec.yaml")
    rows = rows_of(report(pixelgate, "csv"))
    entries = json.loads(report(pixelgate, "benchmark"))["benchmarks"]
    assert len(rows) == len(run.cases) == 2
    for row, case in zip(rows, run.cases):
        for key in ("id", "operation", "size", "channels", "device", "status", "exit", "bytes"):
            assert row[key] == str(case[key])
        assert (row["machine"], row["run_exit"]) == (run.results["machine"]["name"], str(run.code))
        assert float(row["ratio"]) == case["speed"]["ratio"]
        for phase, time_ns in case["time_ns"].items():
            assert row[f"{phase}_ns"] == (str(time_ns) if time_ns else "")
        for phase, rounds in case["samples_ns"].items():
            name = case["id"] + ("" if phase == "kernel" else f"/{phase}")
            assert sum(entry["name"] == name for entry in entries) == len(rounds) == 3
            (median,) = (entry for entry in entries if entry["name"] == f"{name}_median")
            assert median["real_time"] == pytest.approx(case["time_ns"][phase], abs=1)


def test_merged_machines_stay_apart(pixelgate):
    pixelgate.spec(**INVERT)
    good = pixelgate("run", "spec.yaml", *PROBE, "--machine", "a", "--out", "a").expect(0)
    flipped = {"PROBE_FLIP": "reference"}
    pixelgate("run", "spec.yaml", *PROBE, "--machine", "b", "--out", "b", env=flipped).expect(1)
    pixelgate("merge", "a", "b").expect(1)
    case_id = good.case["id"]
    rows = [(row["id"], row["machine"], row["status"]) for row in rows_of(report(pixelgate, "csv"))]
    assert rows == [(case_id, "a", "pass"), (case_id, "b", "wrong")]
    names = {entry["run_name"] for entry in json.loads(report(pixelgate, "gbench"))["benchmarks"]}
    assert names == {f"{case_id}@a", f"{case_id}@b/error"}
    page = render(report(pixelgate, "md"))
    assert page.find("h3/code[2]").text == f"{case_id}@b"
    assert page.find(".//td[2]/code").text == f"{case_id}@a"
    assert "on 2 machines" in "".join(page.itertext())


def test_names_of_formats(pixelgate):
    night_with(pixelgate, "plain")
    assert report(pixelgate, "md") == report(pixelgate, "Markdown")
    assert report(pixelgate, "google-benchmark") == report(pixelgate, "benchmark")
    slip = pixelgate("report", "pixelgate-out", "--format", "markdwon").expect(2)
    assert 'did you mean "markdown"?' in slip.stderr and not slip.stdout
    unknown = pixelgate("report", "pixelgate-out", "--format", "pdf").expect(2)
    assert "choose from text, junit, markdown" in unknown.stderr
