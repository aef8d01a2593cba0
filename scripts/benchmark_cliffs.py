#!/usr/bin/env python3
"""Looks for cliffs: times random neighbours of the workloads that the kernels were tuned to.

A neighbour has an odd width, other channels, another type, or another window or ratio, and as many
rows as give it the same input bytes. Its cost is its time over what is expected of it: the tuned
workload's time, scaled by bytes times taps, but never less than `copy` takes for as many bytes.

Bytes are the input's and the output's. Taps are 2 * ksize for gaussian_blur, and the window's area
for convolve and median. For resize they are the products of a pass down and a pass along, over the
pixels read and written. All else has one tap, so box_blur, erode and dilate may not grow with the
window. A cost may reach 1.5, or 3 where sums must be wider: u16, and box_blur past 15x15.

Exits with 1 when a cost is past its allowance. Other options go to `pixelgate run`.
"""

import argparse
import dataclasses
import json
import math
import pathlib
import random
import subprocess
import sys
from typing import Any, Callable

Json = dict[str, Any]

TYPE_BYTES = {"u8": 1, "u16": 2, "f32": 4}
SUMMING = ("gaussian_blur", "box_blur", "convolve", "sobel", "resize", "rgb_to_gray")
FLAT = ("box_blur", "erode", "dilate")
GROWTH_WINDOWS = (3, 7, 15, 31, 63)
LARGEST_NARROW_BOX = 15
SECOND_CHANGE_CHANCE = 0.2


@dataclasses.dataclass(frozen=True)
class Workload:
    operation: str
    channels: int
    ksize: int = 0
    filter: str = ""
    scale: tuple[float, float] = (1, 1)
    type: str = "u8"
    width: int = 0
    height: int = 0

    def output_size(self) -> tuple[int, int]:
        across, down = self.scale
        return max(round(self.width * across), 1), max(round(self.height * down), 1)

    def params(self) -> Json:
        if self.operation == "resize":
            return {"filter": self.filter, "to": "{}x{}".format(*self.output_size())}
        if self.operation == "convolve":
            chance, side = random.Random(self.ksize), range(self.ksize)
            most = 2 / self.ksize**2
            return {"taps": [[round(chance.uniform(0, most), 6) for _ in side] for _ in side]}
        if self.operation == "in_range":
            return {"low": [10, 20, 30, 40][:self.channels], "high": [200] * self.channels}
        return {"ksize": self.ksize} if self.ksize else {}

    def name(self) -> str:
        detail = self.params().values() if self.filter else [self.ksize] if self.ksize else []
        shape = f"{self.width}x{self.height}x{self.channels}-{self.type}"
        return "-".join([self.operation, *map(str, detail), shape])

    def spec(self) -> Json:
        return {"name": self.name(), "operation": self.operation, "params": self.params(),
                "size": f"{self.width}x{self.height}", "channels": self.channels, "type": self.type}

    def taps(self) -> float:
        if self.operation == "resize":
            across, down = self.scale
            products = down * (self.resize_window(down) + across * self.resize_window(across))
            return products / (1 + across * down)
        if self.operation == "gaussian_blur":
            return 2 * self.ksize
        return self.ksize**2 if self.operation in ("convolve", "median") else 1

    def resize_window(self, scale: float) -> float:
        """The mean number of inputs behind an output, on one axis."""
        if self.filter == "area":
            return 1 / scale + 1
        return 2 if self.filter == "bilinear" else 6 / min(scale, 1)

    def allowance(self) -> float:
        wide_box = self.operation == "box_blur" and self.ksize > LARGEST_NARROW_BOX
        return 3 if wide_box or (self.type == "u16" and self.operation in SUMMING) else 1.5


@dataclasses.dataclass(frozen=True)
class Row:
    """A tuned workload, and the windows or the range of scales that count as its neighbours."""

    tuned: Workload
    windows: tuple[int, ...] = ()
    scales: tuple[float, ...] = ()


def speed_table(width: int, height: int) -> list[Row]:
    def row(operation: str, channels: int, ksize: int = 0, *windows: int) -> Row:
        return Row(Workload(operation, channels, ksize, width=width, height=height), windows)

    def resize(name: str, scale: tuple[float, float], *scales: float) -> Row:
        return Row(Workload("resize", 3, 0, name, scale, width=width, height=height), (), scales)

    return [
        row("copy", 3),
        row("gaussian_blur", 1, 3, 5, 7),
        row("gaussian_blur", 3, 3, 5, 7),
        row("gaussian_blur", 3, 15, *range(9, 33, 2)),
        row("box_blur", 3, 5, *range(3, 17, 2)),
        row("convolve", 3, 5, 3, 7, 9),
        row("sobel", 1),
        row("median", 1, 3),
        row("median", 3, 3),
        row("median", 1, 5),
        row("erode", 3, 3, 5, 7),
        row("dilate", 3, 3, 5, 7),
        row("rgb_to_gray", 3),
        row("in_range", 3),
        row("transpose", 3),
        row("histogram", 1),
        resize("area", (400 / width, 400 / height), 0.03, 0.5),
        resize("bilinear", (2 / 3, 2 / 3), 0.1, 1.5),
        resize("lanczos3", (2 / 3, 2 / 3), 0.1, 1.5),
    ]


def draw_neighbours(row: Row, draws: int, chance: random.Random) -> list[Workload]:
    """Each kind of change takes its turn, and is sometimes joined by others."""
    tuned = row.tuned
    changes: dict[str, Callable[[], Any]] = {
        "width": lambda: chance.randint(tuned.width * 9 // 10, tuned.width) | 1,
        "channels": lambda: chance.choice([2, 4]),
        "type": lambda: chance.choice(["u16", "f32"]),
    }
    if row.windows:
        changes["ksize"] = lambda: chance.choice(row.windows)
    if row.scales:
        changes["scale"] = lambda: (math.exp(chance.uniform(*map(math.log, row.scales))),) * 2
    turns = chance.sample(list(changes), len(changes))
    neighbours = []
    for draw in range(draws):
        changed = {key: change() for key, change in changes.items()
                   if key == turns[draw % len(turns)] or chance.random() < SECOND_CHANGE_CHANCE}
        other = dataclasses.replace(tuned, **changed)
        row_bytes = other.width * other.channels * TYPE_BYTES[other.type]
        height = max(round(tuned.height * tuned.width * tuned.channels / row_bytes), 1)
        neighbours.append(dataclasses.replace(other, height=height))
    return [other for other in dict.fromkeys(neighbours) if other != tuned]


class Bench:
    def __init__(self, options: argparse.Namespace, passed_on: list[str]) -> None:
        self.options = options
        self.passed_on = passed_on
        self.folder = pathlib.Path(options.folder)
        self.folder.mkdir(parents=True, exist_ok=True)

    def pixelgate(self, command: str, workloads: list[Workload], *arguments: str) -> str:
        """Gives what was printed if the command failed, and else nothing."""
        iterations = 0 if self.options.check else self.options.iterations
        defaults = {"gate": ["kernel"], "memory": "pinned", "rounds": self.options.rounds,
                    "warmup": 2 if iterations else 0, "iterations": iterations}
        spec = self.folder / "cliffs.yaml"
        listed = [workload.spec() for workload in dict.fromkeys(workloads)]
        spec.write_text(json.dumps({"defaults": defaults, "workloads": listed}, indent=1))
        ended = subprocess.run([self.options.pixelgate, command, str(spec), *arguments],
                               capture_output=True, text=True)
        return f"{ended.stdout}{ended.stderr}exit {ended.returncode}" if ended.returncode else ""

    def taken(self, workloads: list[Workload]) -> list[Workload]:
        """Leaves out the types and channel counts that an operation does not have."""
        refused = [workload for workload in workloads if self.pixelgate("check", [workload])]
        for workload in refused:
            print("not taken:", workload.name())
        return [workload for workload in workloads if workload not in refused]

    def run(self, workloads: list[Workload]) -> list[Json]:
        out = self.folder / "out"
        failure = self.pixelgate("run", workloads, "--backend", self.options.backend,
                                 "--out", str(out), *self.passed_on)
        if failure:
            print(failure, file=sys.stderr)
            raise SystemExit(2)
        cases = json.loads((out / "results.json").read_text())["cases"]
        return [case for case in cases if case["status"] == "pass"]


class Times:
    """One target's cases."""

    def __init__(self, cases: list[Json], copy: Workload) -> None:
        self.cases = {case["name"]: case for case in cases}
        self.copy = copy

    def has(self, *workloads: Workload) -> bool:
        return all(workload.name() in self.cases for workload in workloads)

    def us(self, workload: Workload) -> float:
        return float(self.cases[workload.name()]["time_ns"]["kernel"]) / 1000

    def scaled_us(self, known: Workload, other: Workload) -> float:
        """The time of `known`, for as many bytes as `other` has."""
        share = float(self.cases[other.name()]["bytes"] / self.cases[known.name()]["bytes"])
        return self.us(known) * share

    def cost(self, other: Workload, tuned: Workload) -> float:
        floor = self.scaled_us(self.copy, other) if self.has(self.copy) else 0
        scaled = self.scaled_us(tuned, other) * other.taps() / tuned.taps()
        return self.us(other) / max(scaled, floor)


def report_costs(times: Times, pairs: list[tuple[Workload, Workload]]) -> int:
    """Prints the worst first, and returns how many are past their allowance."""
    costs = [(times.cost(*pair), *pair) for pair in pairs if times.has(*pair)]
    costs.sort(key=lambda line: -line[0] / line[1].allowance())
    print(f"{'cost':>5} {'of':>3} {'us':>9} {'tuned us':>9}  neighbour (tuned workload)")
    for cost, other, tuned in costs:
        print(f"{cost:5.2f} {other.allowance():3} {times.us(other):9.1f} {times.us(tuned):9.1f} ",
              f"{other.name()} ({tuned.name()}){' CLIFF' if cost > other.allowance() else ''}")
    return sum(cost > other.allowance() for cost, other, _ in costs)


def report_growth(times: Times, series: list[Workload]) -> None:
    if times.has(*series):
        first = times.us(series[0])
        steps = (f"{step.ksize}: {times.us(step):.1f} us, {times.us(step) / first:.2f}x"
                 for step in series)
        print(f"{series[0].operation} by ksize |", " | ".join(steps))


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.split("x"))
    if min(width, height) < 1:
        raise ValueError(text)
    return width, height


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    operations = sorted({row.tuned.operation for row in speed_table(1, 1)})
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pixelgate", default="build/bin/pixelgate", help="the program")
    parser.add_argument("--folder", default="pixelgate-out/cliffs", help="for the spec and results")
    parser.add_argument("--backend", default="openmp", help="a selector, such as opencl:gpu")
    parser.add_argument("--operations", nargs="+", choices=operations, default=operations,
                        metavar="NAME", help=", ".join(operations))
    parser.add_argument("--size", type=size, default="7680x4320", help="of the tuned workloads")
    parser.add_argument("--draws", type=int, default=4, help="neighbours of each tuned workload")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--iterations", type=int, default=7)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--no-growth", action="store_true", help="leave out the series of windows")
    parser.add_argument("--check", action="store_true",
                        help="only check the outputs, which also fills the driver's build cache")
    return parser.parse_known_args()


def main() -> int:
    options, passed_on = parse_options()
    bench = Bench(options, passed_on)
    table = speed_table(*options.size)
    copy = table[0].tuned
    workloads, pairs, growth = [copy], [], []
    for row in (row for row in table if row.tuned.operation in options.operations):
        # A row's draws do not depend on which other rows were chosen.
        chance = random.Random(f"{options.seed} {row.tuned.name()}")
        neighbours = bench.taken(draw_neighbours(row, options.draws, chance))
        pairs += [(other, row.tuned) for other in neighbours]
        workloads += [row.tuned, *neighbours]
        if row.tuned.operation in FLAT and not options.no_growth:
            growth.append(bench.taken([dataclasses.replace(row.tuned, ksize=ksize)
                                       for ksize in GROWTH_WINDOWS]))
            workloads += growth[-1]
    cases = bench.run(workloads)
    print(f"{len(cases)} cases are right")
    cliffs = 0
    for target in [] if options.check else sorted({case["target"] for case in cases}):
        times = Times([case for case in cases if case["target"] == target], copy)
        print(f"\n{target}")
        cliffs += report_costs(times, pairs)
        for series in growth:
            report_growth(times, series)
    return 1 if cliffs else 0


if __name__ == "__main__":
    sys.exit(main())
