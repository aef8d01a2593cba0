"""The HTML page, in headless Chromium."""

import itertools
import json
import math
import random
import re
import struct

import browser
import pytest
from conftest import SOURCE
from probe import INVERT, PROBE
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

MARKUP = "</script><img src=//localhost:1/x onerror=document.title=1><!--<script>&amp;{{data}}"
PIXELS_OF = """
const image = document.querySelectorAll("#failures img")[arguments[0]];
const context = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
context.drawImage(image, 0, 0);
const {data} = context.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
return [...data].filter((_, i) => i % 4 < 3);
"""


class Page:
    def __init__(self, chromium, workspace):
        self.chromium = chromium
        self.workspace = workspace
        self.numbers = itertools.count()

    def open(self, text):
        """From a folder that holds nothing else, as if it had been mailed."""
        self.chromium.get(self.workspace.write(f"mail/{next(self.numbers)}.html", text).as_uri())

    def open_out(self, out="pixelgate-out"):
        self.open((self.workspace.folder / out / "report.html").read_text())

    def show(self, results):
        path = self.workspace.write("made/results.json", json.dumps({"format": 1, **results}))
        self.open(self.workspace("report", path, "--format", "html").expect(0).stdout)

    def each(self, selector, expression="element.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(element => {expression})"
        return self.chromium.execute_script(script, selector)

    def click(self, selector):
        assert self.each(selector, "element.click()")

    def find(self, selector):
        return self.chromium.find_element("css selector", selector)

    def sort_by(self, title):
        self.each("#cases thead button", f"element.textContent === '{title}' && element.click()")

    def column(self, title):
        index = self.each("#cases thead th").index(title) + 1
        return self.each(f".cases > tbody > tr:first-child > td:nth-child({index})")

    def figures(self, section):
        """The rows of the table under a section's first chart."""
        self.each(f"{section} .aside", "element.dispatchEvent(new Event('toggle'))")
        return self.each(f"{section} .figures", "[...element.rows].map(row => [...row.cells]"
                         ".map(cell => cell.textContent))")

    def pixels(self, index):
        values = self.chromium.execute_script(PIXELS_OF, index)
        return list(zip(*[iter(values)] * 3))

    def requests(self):
        events = [json.loads(line["message"])["message"]
                  for line in self.chromium.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]


@pytest.fixture(scope="module")
def chromium():
    with browser.start() as started:
        started.get("data:,")
        started.get_log("performance")
        yield started


@pytest.fixture
def page(chromium, pixelgate):
    """No test may cause a console message, a broken figure, or a request for anything else."""
    browser.set_screen(chromium, 1280, 900)
    opened = Page(chromium, pixelgate)
    yield opened
    own = ("data:", (pixelgate.folder / "mail").as_uri())
    requests = opened.requests()
    assert chromium.get_log("browser") == []
    assert requests and [url for url in requests if not url.startswith(own)] == []
    (markup,) = opened.each("main", "element.outerHTML.replace(/base64,[^\"]*/g, '')")
    assert not re.search("NaN|undefined|Infinity", markup)


@pytest.fixture
def night():
    return json.loads((SOURCE / "tests/unit/reports/night.json").read_text())


def timed(case_id, kernel_ns, **fields):
    name, shape, *_, target = case_id.split("/")
    return {"id": case_id, "name": name, "size": shape.rsplit("x", 1)[0], "channels": 1,
            "type": "u8", "target": target, "status": "pass", "exit": 0,
            "time_ns": {"kernel": kernel_ns}, **fields}


def test_what_needs_action_comes_first_in_the_words_of_the_text_report(page, pixelgate, night):
    page.show(night)
    text = pixelgate("report", "made").stdout
    assert page.chromium.title == "Pixelgate: FAILED"
    assert page.each("section", "element.id") == ["errors", "failures", "changes", "cases",
                                                  "remarks"]
    assert page.each("#errors li") == night["errors"]
    assert page.each("#failures .badge") == ["✕wrong", "✕crash", "✕slower"]
    assert page.column("case")[:3] == page.each("#failures summary .id")
    assert page.each(".command code") == [night["cases"][i]["rerun"] for i in (5, 3)]
    assert page.each("#failures pre") == [night["cases"][6]["log"].strip()]
    said = page.each(".tally, #failures dd > div, #remarks li")
    assert "x 247, y 9, channel 0: expected 0.5, got nan" in said
    assert {line for line in said if line not in text and "images/" not in line} == {
        "the device's event times disagree with the host's clock, which is shown"}
    assert page.each("#changes .words")[1:3] == ["slower 1.25x (1.20-1.31) upload",
                                                 "inconclusive 1.04x (0.90-1.20) kernel"]


def test_sorting(page, night):
    page.show(night)
    first = page.column("case")
    rising = ["8.40 us", "100 us", "310 us", "4.10 ms", "45.1 ms"]
    page.sort_by("kernel")
    assert page.column("kernel") == rising + [""] * 4
    assert page.each("[aria-sort=ascending]") == ["kernel"]
    page.sort_by("kernel")
    assert page.column("kernel") == rising[::-1] + [""] * 4
    page.sort_by("kernel")
    assert page.column("case") == first
    page.sort_by("case")
    assert page.column("case") == sorted(first) != first


def test_filtering_and_opening_by_keyboard(page, night):
    page.show(night)
    page.find("input").send_keys("H200 thumb")
    assert page.column("case") == ["thumbnail/549x412x3-u8/opencl.nvidia.gpu.0"]
    assert page.each("[role=status]") == ["1 of 9"]
    stops = 2 + len(page.each("#cases thead th")) + 1
    ActionChains(page.chromium).send_keys(Keys.TAB * stops + Keys.ENTER).perform()
    assert "out of registers" in page.each("#cases .details pre")[0]
    page.click(".open")
    assert page.each("#cases .details") == []
    page.find("input").send_keys(Keys.BACKSPACE * 10)
    Select(page.find("[name=result]")).select_by_visible_text("inconclusive (2)")
    assert page.each("[role=status]") == ["2 of 9"]
    Select(page.find("[name=target]")).select_by_value("openmp")
    assert page.column("case") == ["thumbnail/549x412x3-u8/openmp"]


def test_sorting_and_filtering_reach_the_cases_that_are_not_shown_yet(page):
    page.show({"cases": [timed(f"c{i}/8x8x1-u8/openmp", 1000 - i) for i in range(250)]})
    assert len(page.column("case")) == 100
    page.sort_by("kernel")
    assert page.column("case")[0] == "c249/8x8x1-u8/openmp"
    page.click("#cases .more")
    page.click("#cases .more")
    assert len(page.column("case")) == 250 and page.each("#cases .more", "element.hidden") == [True]
    page.find("input").send_keys("c7/")
    assert page.column("kernel") == ["993 ns"]


def explanation():
    def crossover(mode, times_ns, **verdict):
        sizes = [("10x10", 100), ("100x100", 10000)]
        return {"mode": mode, **verdict, "points": [
            {"size": size, "pixels": pixels, "time_ns": time_ns, "cpu_ns": pixels}
            for (size, pixels), time_ns in zip(sizes, times_ns)]}

    return {
        "workload": "blur/10x10x1-u8",
        "hosts": [{"id": "blur/10x10x1-u8/openmp", "time_ns": {"kernel": 100}}],
        "scaling": [{"target": "openmp", "points": [
            {"threads": 1, "kernel_ns": 150, "speedup": 1, "efficiency": 1},
            {"threads": 2, "kernel_ns": 100, "speedup": 1.5, "efficiency": 0.75}]}],
        "devices": [{
            "id": "blur/10x10x1-u8/gpu", "target": "gpu", "device": "Example",
            "time_ns": {"upload": 2000, "kernel": 1000, "download": 1000, "start": 3e8},
            "ceilings": {"bandwidth": {"rate": 5e9, "peak": 2e10, "share": 0.25}},
            "sentences": ["It loses.", "The image is too small."],
            "crossovers": [
                crossover("resident", [1000, 1100], verdict="from", size="32x32", pixels=1024),
                crossover("copy", [4000, 40000], verdict="never")]}],
    }


def test_an_explanation(page, pixelgate):
    page.show({"cases": [], "explanations": [explanation()]})
    assert page.each(".finding p") == ["gpu, Example", "It loses. The image is too small."]
    assert page.each(".bar i", "element.style.width") == ["2.5%", "50%", "25%", "25%", "25%"]
    assert page.each(".words")[-1] == "25%: 5.00 of 20.0 GB/s"
    assert page.each(".legend button")[:3] == [
        "best CPU", "resident wins from about 32x32", "copy never wins, up to 100x100"]
    assert len(page.each(".mark")) == 1
    sizes, threads = page.figures("#explanations")
    assert sizes == [["pixels", "best CPU", "resident", "copy"],
                     ["10x10", "100 ns", "1.00 us", "4.00 us"],
                     ["100x100", "10.0 us", "1.10 us", "40.0 us"]]
    assert threads[2] == ["2", "1.50x, 75% efficient, 100 ns"]
    assert page.each("article pre")[0] in pixelgate("report", "made").stdout


def test_markup_stays_text(page, night):
    def replace(value):
        if isinstance(value, dict):
            kept = ("status", "verdict", "phase", "size")
            return {key: item if key in kept else replace(item) for key, item in value.items()}
        if isinstance(value, list):
            return [replace(item) for item in value]
        return MARKUP if isinstance(value, str) else value

    night["cases"][1]["history"] = {"runs": ["a", "b"], "kernel_ns": [1, 2], "changes": ["c"]}
    page.show(replace({**night, "notes": [""], "explanations": [explanation()]}))
    page.click(".open")
    assert page.chromium.title == "Pixelgate: FAILED"
    assert page.each("img") == [] and len(page.each("script")) == 2
    assert page.column("case") == [MARKUP] * 9
    for part in ("#failures pre", ".command code", ".failure:first-child .reason", "li:only-child"):
        assert page.each(part)[0] == MARKUP


def test_without_scripts_the_failures_are_still_there(page, pixelgate, night):
    night["cases"][6]["reason"] = MARKUP
    page.chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page.show(night)
    page.chromium.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    (plain,) = page.each("main > pre")
    assert plain.startswith("FAILED (exit 1") and MARKUP in plain and page.each("img") == []
    assert night["cases"][5]["rerun"] in plain


def test_sweeps_of_a_plain_run(page):
    def on_gpu(size, kernel_ns):
        times = {"kernel": kernel_ns, "total": kernel_ns + 50}
        return timed(f"b/{size}x1-u8/k=3/memory=copy/gpu", 0, time_ns=times, params={"k": 3})

    cases = [timed(f"b/{size}x1-u8/k={k}/threads={threads}/openmp", pixels / threads ** 0.5,
                   threads=threads, params={"k": k})
             for k, sizes in ((3, ["40x10", "10x10"]), (5, ["10x10"]))
             for size in sizes for pixels in [int(size[:2]) * 10] for threads in (4, 1)]
    page.show({"cases": cases + [on_gpu("10x10", 70), on_gpu("40x10", 80)]})
    assert page.figures("#sizes") == [[
        ["pixels", "openmp threads=4", "openmp threads=1", "gpu memory=copy",
         "gpu memory=copy with transfers"],
        ["10x10", "50.0 ns", "100 ns", "70.0 ns", "120 ns"],
        ["40x10", "200 ns", "400 ns", "80.0 ns", "130 ns"]]]
    assert page.each("#threads figcaption") == ["b k=3 openmp", "b k=5 openmp"]
    assert page.figures("#threads")[1][2] == ["4", "2.00x, 50% efficient, 50.0 ns"]
    heights = page.each("#sizes .plot .series:first-of-type .marker", "element.getBBox().y")
    assert heights[0] > heights[1]
    page.click("#sizes .legend button:first-child")
    assert len(page.each("#sizes .off")) == 1


def test_a_crowded_chart_is_split(page):
    page.show({"cases": [timed(f"b/{side}x9x1-u8/local_size={i}/gpu", side)
                         for i in range(15) for side in (8, 9)]})
    assert page.each("#sizes .legend", "element.children.length") == [12, 3]


def test_samples_warm_up_and_history_of_real_runs(page, pixelgate):
    pixelgate.spec(**INVERT, rounds=2, warmup=3)
    for commit in ("c1", "c2"):
        run = pixelgate("run", "spec.yaml", *PROBE, "--history", "h.jsonl", "--commit", commit)
    case = run.expect(0).case
    assert case["history"]["kernel_ns"][1:] == [case["time_ns"]["kernel"]]
    page.open_out()
    assert page.chromium.title == "Pixelgate: PASSED" and page.each("#failures") == []
    page.click(".open")
    marks = page.each("path.timed, path.discarded", "element.getAttribute('d').split('M').length")
    assert marks == [2 * 3 + 1, sum(map(len, case["samples_ns"]["kernel"])) + 1]
    ((_, *runs),) = page.figures("#cases")
    assert [label.split(" at ")[1] for label, _ in runs] == ["c1", "c2"]
    assert runs[1][1] == page.column("kernel")[0]


def test_very_many_samples_are_thinned_and_say_so(page):
    page.show({"cases": [timed("a/8x8x1-u8/openmp", 5, samples_ns={"kernel": [[5] * 9000]})]})
    page.click(".open")
    assert page.each("path.timed", "element.getAttribute('d').split('M').length") == [3001]
    assert "one turn in 3, round by round" in page.each(".plot text")


def test_one_wrong_pixel_of_a_large_image_shows_after_a_merge(page, pixelgate):
    pixelgate.spec(**{**INVERT, "size": "1500x30", "iterations": 0})
    pixelgate("run", "spec.yaml", *PROBE, "--out", "a", env={"PROBE_FLIP": "kernel"}).expect(1)
    first = pixelgate("merge", "a").expect(1).case["failure"]["first"]
    page.open_out()
    assert page.each(".previews figcaption") == ["expected", "output", "difference"]
    assert page.each(".close-up .wrong") == [f"{first['actual']} not {first['expected']}"]
    assert page.pixels(2).count((255, 255, 255)) == 1
    (pixelgate.folder / "pixelgate-out").rename(pixelgate.folder / "moved")
    page.open(pixelgate("report", "moved/results.json", "--format", "html").stdout)
    assert len(page.each("#failures img")) == 3


def wrong(pixelgate, files, **first):
    """A case that names `files`, which are saved for it."""
    (pixelgate.folder / "made").mkdir(exist_ok=True)
    for key, data in files.items():
        (pixelgate.folder / "made" / key).write_bytes(data)
    return {"id": "a/openmp", "status": "wrong", "exit": 1, "failure": {"first": first},
            **{key: key for key in files}}


def test_floats_take_the_expected_range_and_show_the_wrong_channel(page, pixelgate):
    def two_planes(*second):
        return b"Pf\n6 1\n-1.0\n" + struct.pack("<6f", 0, 0, 0, *second)

    files = {"expected": two_planes(-2, 1, 3), "output": two_planes(-2, math.nan, 9),
             "difference": b"P5 3 1 255\n\x60\xff\xff"}
    page.show({"cases": [wrong(pixelgate, files, x=1, y=0, channel=1)]})
    assert page.pixels(0) == [(0, 0, 0), (153, 153, 153), (255, 255, 255)]
    assert page.pixels(1) == [(0, 0, 0), (255, 0, 255), (255, 255, 255)]
    assert page.each(".close-up tr:last-child td") == ["-2", "nan not 1", "9 not 3"]
    assert "channel 1; black is -2, white is 3" in page.each(".previews .note")[0]


def test_images_keep_to_their_budget_and_their_folder(page, pixelgate):
    noise = b"P6 320 320 255\n" + random.Random(0).randbytes(320 * 320 * 3)
    case = wrong(pixelgate, {"output": noise, "expected": noise})
    strays = [{**case, "output": "gone"}, {**case, "output": "../made/output"}]
    page.show({"cases": strays + [case] * 14})
    assert 8 << 20 < (pixelgate.folder / "mail/0.html").stat().st_size < 10 << 20
    page.click("#cases tbody:is(:nth-of-type(-n+2), :last-child) .open")
    gone, outside, over = page.each("#cases .previews")
    assert "cannot read" in gone and "not in the output folder" in outside and "8 MiB" in over


def test_a_narrow_dark_screen(page, night):
    def background():
        return page.each("body", "getComputedStyle(element).backgroundColor")

    page.show({**night, "explanations": [explanation()]})
    light = background()
    browser.set_screen(page.chromium, 360, 700, "dark")
    page.click(".open")
    assert background() != light
    assert page.each("html", "element.scrollWidth") == [360]


@pytest.mark.parametrize("odd", [None, "text", -1, [[None, "x"]], {"kernel": [0, [0]]}], ids=str)
def test_fields_of_any_type_are_survived(page, odd):
    keys = ("id", "status", "time_ns", "samples_ns", "warmup_ns", "speed", "history", "failure",
            "output", "log", "size", "threads")
    cases = [odd] + [timed("a/8x8x1-u8/openmp", 5, **{key: odd}) for key in keys]
    page.show({"cases": cases, "explanations": [odd, {"devices": [odd], "scaling": [odd]}],
               "machine": odd, "errors": odd, "summary": odd})
    page.click(".open")
    assert len(page.each("#cases .details")) == len(cases)
