#!/usr/bin/env python3
"""Turns a run of specs/peers.yaml into Markdown tables: the figures of docs/performance.md.

Each of Pixelgate's targets gets a table against the fastest peer on the same device. A row's limit
is its bytes read and written at the rate of that device's fastest 3-channel `copy` of that size.
"""

import argparse
import dataclasses
import json
import pathlib
import re
import statistics
import sys
from typing import Any, Iterator, Optional

Case = dict[str, Any]
Row = tuple[str, str, int]  # name, size, channels

HOST = ""  # in place of a device's name, for what runs on the processor without OpenCL
HOST_BACKENDS = {"openmp", "opencv", "imagemagick", "vips"}
OWN_BACKENDS = {"reference", "openmp", "opencl"}
LARGE, MEDIUM = "7680x4320", "2048x1536"
GPU_RATIO, GPU_OVER_LIMIT, OPENMP_RATIO, TRANSFER_SHARE = 2.0, 1.3, 3.0, 0.9
THREAD_NOISE = 1.05  # the gate's threshold


@dataclasses.dataclass(frozen=True, order=True)
class Timing:
    ns: float
    peer: str
    version: str
    device: str
    row: Row


@dataclasses.dataclass
class Line:
    case: Case
    peer: Optional[Timing]
    limit_ns: Optional[float]
    alone: Optional[Case]  # the same on one thread

    @property
    def ns(self) -> float:
        return kernel_ns(self.case)

    @property
    def ratio(self) -> Optional[float]:
        return self.peer.ns / self.ns if self.peer and self.ns else None


def kernel_ns(case: Case) -> float:
    return float(case["time_ns"]["kernel"]) if case["status"] == "pass" else 0


def row_of(case: Case) -> Row:
    return case["name"], case["size"], case["channels"]


def device_of(case: Case) -> str:
    on_host = case["backend"] in HOST_BACKENDS and not case.get("offload")
    return HOST if on_host else str(case["device"])


def is_alone(case: Case) -> bool:
    return "/threads=1/" in case["id"]


def read_times(path: pathlib.Path) -> Iterator[Timing]:
    """What time_opencv.py prints."""
    header = None
    for number, text in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        line = re.fullmatch(r"(\w+)\s+(\d+x\d+)\s+c(\d)\s+(\d+\.?\d*)", text.strip())
        if found := re.fullmatch(r"# (OpenCV \S+), (.+), IPP (\w+)", text.strip()):
            header = found
        elif line and header:
            on_host = re.fullmatch(r"\d+ threads", header[2])
            version = header[1] + (" with IPP" if header[3] == "True" else "")
            yield Timing(float(line[4]) * 1000, "cv2" if on_host else "cv2 T-API",
                         f"{version}, {header[2]}, from Python: unchecked, and unwatched",
                         HOST if on_host else header[2], (line[1], line[2], int(line[3])))
        elif text.strip():
            raise ValueError(f"{path}:{number}: expected a header, then NAME SIZE cN MICROSECONDS")


def kind_of(case: Case) -> str:
    if case["backend"] == "openmp":
        return "openmp"
    return "gpu" if ".gpu." in case["target"] else "other"


def meets_target(line: Line) -> Optional[bool]:
    """None for a row that has no target, or nothing to be held against."""
    if not line.ns:
        return False
    kind, size = kind_of(line.case), line.case["size"]
    threaded = line.case.get("threads", 1) > 1
    if line.alone and threaded and 0 < THREAD_NOISE * kernel_ns(line.alone) < line.ns:
        return False
    if line.case["name"] == "copy" or (kind == "gpu" and size not in (LARGE, MEDIUM)):
        return None
    if kind == "gpu" and size == LARGE:
        if line.limit_ns and line.ns <= GPU_OVER_LIMIT * line.limit_ns:
            return True
        return line.ratio >= GPU_RATIO if line.ratio else None
    return line.ratio >= 1 if line.ratio else None


def lines_of(target: str, cases: list[Case], timings: list[Timing]) -> Iterator[Line]:
    own = [case for case in cases if case["target"] == target]
    device = device_of(own[0])
    copies = [case for case in cases if device_of(case) == device and kernel_ns(case)]
    for case in own:
        if is_alone(case):
            continue
        row = row_of(case)
        rates = [copy["bytes"] / kernel_ns(copy) for copy in copies
                 if row_of(copy) == ("copy", case["size"], 3)]
        yield Line(case,
                   min((t for t in timings if (t.device, t.row) == (device, row)), default=None),
                   case["bytes"] / max(rates) if rates and "bytes" in case else None,
                   next((c for c in own if is_alone(c) and row_of(c) == row), None))


def microseconds(ns: Optional[float]) -> str:
    return f"{ns / 1000:,.{0 if ns >= 100_000 else 1}f}" if ns else ""


def print_cells(*cells: object) -> None:
    print("|", " | ".join(str(cell).replace("|", "\\|") for cell in cells), "|")


def print_titles(*titles: str) -> None:
    print_cells(*titles)
    print("|" + "---|" * len(titles))


def verdict(met: Optional[bool]) -> str:
    return {True: "met", False: "**missed**", None: ""}[met]


def print_table(lines: list[Line]) -> None:
    with_alone = any(line.alone for line in lines)
    print_titles("row", "size", "channels", "ours, µs", *["one thread"] * with_alone,
                 "fastest peer", "its µs", "ratio", "limit, µs", "over limit", "target")
    for line in lines:
        alone = microseconds(kernel_ns(line.alone)) if line.alone else ""
        print_cells(*row_of(line.case), microseconds(line.ns) or line.case["status"],
                    *[alone] * with_alone, line.peer.peer if line.peer else "",
                    microseconds(line.peer.ns if line.peer else None),
                    f"{line.ratio:.2f}" if line.ratio else "", microseconds(line.limit_ns),
                    f"{line.ns / line.limit_ns:.2f}" if line.ns and line.limit_ns else "",
                    verdict(meets_target(line)))


def print_mean(what: str, lines: list[Line], target: Optional[float]) -> None:
    rows = [line for line in lines if line.case["name"] != "copy"]
    ratios = [line.ratio for line in rows if line.ratio]
    if ratios:
        mean = statistics.geometric_mean(ratios)
        judged = f"; target {target:g}: {verdict(mean >= target)}" if target else ""
        print(f"- {what}: geometric mean {mean:.2f} over {len(ratios)} of {len(rows)} rows{judged}")


def print_summary(lines: list[Line]) -> None:
    kind = kind_of(lines[0].case)
    print()
    for size in dict.fromkeys(line.case["size"] for line in lines):
        print_mean(size, [line for line in lines if line.case["size"] == size],
                   GPU_RATIO if kind == "gpu" and size == LARGE else None)
    print_mean("All sizes", lines, OPENMP_RATIO if kind == "openmp" else None)
    verdicts = [meets_target(line) for line in lines]
    print(f"- Rows: {verdicts.count(True)} met their target, {verdicts.count(False)} missed it")
    for peer, version in sorted({(line.peer.peer, line.peer.version)
                                 for line in lines if line.peer}):
        print(f"- {peer}: {version}")


def print_transfers(lines: list[Line], cases: list[Case]) -> None:
    """Against CUDA's, in the same memory mode."""
    cuda = {(case["id"].rpartition("/")[0], case["device"]): case
            for case in cases if case["backend"] == "npp" and kernel_ns(case)}
    pairs = [(line.case, cuda.get((line.case["id"].rpartition("/")[0], line.case["device"])))
             for line in lines if line.ns and row_of(line.case)[::2] == ("copy", 3)]
    if any(theirs for _, theirs in pairs):
        print()
        print_titles("transfer", "size", "ours, µs", "CUDA's", "share of its speed", "target")
    for ours, theirs in pairs:
        for phase in ("upload", "download") if theirs else ():
            assert theirs
            own_ns, their_ns = ours["time_ns"][phase], theirs["time_ns"][phase]
            print_cells(phase, ours["size"], microseconds(own_ns), microseconds(their_ns),
                        f"{their_ns / own_ns:.0%}", verdict(their_ns / own_ns >= TRANSFER_SHARE))


def print_left_out(cases: list[Case], device: str) -> None:
    """The peers' cases that have no time because of what they did."""
    for case in cases:
        fell_back = (case.get("offload") or {}).get("fallback")
        if case["backend"] not in OWN_BACKENDS and device_of(case) == device:
            if fell_back or case["status"] not in ("pass", "skip"):
                print(f"- Left out, {'on the CPU' if fell_back else case['status']}: {case['id']}")


def report(results: Case, extra: list[Timing]) -> None:
    cases = [case for case in results["cases"] if case.get("size")]
    timings = extra + [
        Timing(kernel_ns(case), case["backend"], case["driver"], device_of(case), row_of(case))
        for case in cases if case["backend"] not in OWN_BACKENDS and kernel_ns(case)
    ]
    own = {case["target"]: case for case in cases if case["backend"] in ("openmp", "opencl")}
    if not own:
        raise ValueError("the run has no case on openmp or opencl")
    for target, case in own.items():
        lines = list(lines_of(target, cases, timings))
        if not lines:
            continue
        where = f"driver {case['driver']}" if case["driver"] else (
            f"{results['machine']['cores']} cores")
        print(f"### {target}: {case['device']}, {where}\n")
        print_table(lines)
        print_summary(lines)
        print_left_out(cases, device_of(case))
        print_transfers(lines, cases)
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=pathlib.Path, help="the run's results.json")
    parser.add_argument("--times", type=pathlib.Path, action="append", default=[], metavar="FILE",
                        help="more peers' times, as time_opencv.py prints them; repeatable")
    options = parser.parse_args()
    try:
        extra = [timing for path in options.times for timing in read_times(path)]
        results = json.loads(options.results.read_bytes())
        if not isinstance(results, dict) or results.get("format") != 1:
            raise ValueError(f"{options.results} is not a results.json of format 1")
        report(results, extra)
    except json.JSONDecodeError as problem:
        sys.exit(f"{options.results} is not JSON: {problem}")
    except (OSError, ValueError) as problem:
        sys.exit(str(problem))


if __name__ == "__main__":
    main()
