#!/usr/bin/python3
"""Measures how long the HTML page takes to write and to open: the figures of docs/reports.md.

The results are made up, and heavy: every case is gated, with ten rounds of samples and a history.
"""

import argparse
import json
import pathlib
import random
import statistics
import subprocess
import tempfile
import time
from typing import Any

import browser

SOURCE = pathlib.Path(__file__).resolve().parents[1]
TARGETS = ["threads=1/openmp", "threads=2/openmp", "opencl.a.gpu.0", "opencl.b.cpu.0"]
SIZES = ["64x48", "549x412", "1280x720", "2048x1536", "7680x4320"]
REPEATS = 5

# Resolves once the browser has drawn what `action` changed, with the milliseconds since `start`.
UNTIL_DRAWN = """
const start = {start};
{action};
requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() - start)));
"""
ACTIONS = {
    "open": UNTIL_DRAWN.format(start=0, action=""),
    "sort": UNTIL_DRAWN.format(
        start="performance.now()", action="document.querySelector('th.name button').click()"
    ),
    "filter": UNTIL_DRAWN.format(
        start="performance.now()",
        action="const box = document.querySelector('input'); box.value = 'gpu 549';"
        "box.dispatchEvent(new Event('input'))",
    ),
}


def make_case(index: int, chance: random.Random) -> dict[str, Any]:
    def times(count: int) -> list[int]:
        return [chance.randrange(100_000, 120_000) for _ in range(count)]

    workload, target = divmod(index, len(TARGETS))
    name, size = f"blur{workload // len(SIZES)}", SIZES[workload % len(SIZES)]
    on_cpu = "openmp" in TARGETS[target]
    phases = ["kernel"] if on_cpu else ["kernel", "upload", "download"]
    slower = index % 20 == 0
    ratio = chance.uniform(0.98, 1.02) + 0.2 * slower
    speed = {"verdict": "slower" if slower else "same", "method": "replay", "ratio": ratio,
             "low": ratio - 0.02, "high": ratio + 0.02}
    return {
        "id": f"{name}/{size}x3-u8/{TARGETS[target]}", "size": size, "channels": 3, "type": "u8",
        "target": TARGETS[target].split("/")[-1], "device": "An Example Device", "driver": "1.0",
        "spec": "night.yaml", "line": index, "status": "pass", "exit": 4 * slower,
        "threads": target + 1 if on_cpu else None, "bytes": 10**7, "speedup": 50,
        "time_ns": dict(zip(phases, times(3))),
        "samples_ns": {phase: [times(11) for _ in range(10)] for phase in phases},
        "warmup_ns": [times(3) for _ in range(10)],
        "speed": {**speed, "threshold": 0.05, "phases": dict.fromkeys(phases, speed)},
        "history": {"runs": [f"2031-01-{day:02} at 0123456789ab" for day in range(1, 31)],
                    "kernel_ns": times(30)},
    }


def write_page(program: pathlib.Path, folder: pathlib.Path, count: int) -> float:
    """Returns the seconds that `report` took, reading the results included."""
    chance = random.Random(0)
    cases = [make_case(index, chance) for index in range(count)]
    (folder / "results.json").write_text(json.dumps({"format": 1, "exit": 4, "cases": cases}))
    start = time.monotonic()
    with (folder / "report.html").open("wb") as page:
        subprocess.run([program, "report", folder, "--format", "html"], stdout=page, check=True)
    return time.monotonic() - start


def time_page(page: pathlib.Path) -> dict[str, float]:
    """The median seconds of each action."""
    seconds: dict[str, list[float]] = {name: [] for name in ACTIONS}
    with browser.start() as chromium:
        browser.set_screen(chromium, 1280, 900)
        for _ in range(REPEATS):
            chromium.get("data:,")
            chromium.get(page.as_uri())
            for name, script in ACTIONS.items():
                seconds[name].append(chromium.execute_async_script(script) / 1000)
    return {name: statistics.median(values) for name, values in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default=SOURCE / "build/bin/pixelgate")
    parser.add_argument("cases", type=int, nargs="*", default=[1, 1000, 10000])
    options = parser.parse_args()
    for count in options.cases:
        with tempfile.TemporaryDirectory() as name:
            page = pathlib.Path(name) / "report.html"
            seconds = {"write": write_page(options.program, page.parent, count), **time_page(page)}
            figures = ", ".join(f"{action} {value:.3f} s" for action, value in seconds.items())
            print(f"{count} cases: {page.stat().st_size / 1e6:.2f} MB, {figures}")


if __name__ == "__main__":
    main()
