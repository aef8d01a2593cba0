#!/usr/bin/python3
"""Measures the CPU time and peak memory of each stage at several numbers of cases.

Every stage is the real program, on tiny copies. `record` checks each case, and `judge` checks it,
replays one call and weighs that against stored numbers and a history. What would take hours to
gather is made up from one real timed case: those numbers, the history, and the shards that are
merged and reported. CPU time includes the workers and, for `list`, finding the device. `peak` is
the largest process, and never below this script's own size; `worker` is the largest worker.
"""

import argparse
import dataclasses
import json
import math
import os
import pathlib
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from typing import Any

SOURCE = pathlib.Path(__file__).resolve().parents[1]
FORMATS = ["text", "junit", "markdown", "html", "csv", "benchmark"]
SHARDS = 4
NIGHTS = 3
FAILING_ONE_IN = 20
SEEDS_A_WORKLOAD = 1000
LIST_TRIES = 5
POLL_S = 0.02
KIB_A_MIB = 1024
CHECKED = {"iterations": 0}
TIMED = {"iterations": 1, "warmup": 0, "rounds": 1}
# So long that noise makes no case a suspect, which would get more rounds.
STORED_NS = 10**9
LIST_MARK = "the members"

Json = dict[str, Any]


@dataclasses.dataclass
class Cost:
    cpu_s: float
    peak_mib: float
    worker_mib: float


def largest_worker_kib(parent: int) -> int:
    largest = 0
    try:
        for child in pathlib.Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            # Until it has executed itself, a worker is a copy of the parent.
            if pathlib.Path(f"/proc/{child}/cmdline").read_text() == "pixelgate\0worker\0":
                status = pathlib.Path(f"/proc/{child}/status").read_text()
                largest = max(largest, int(status.split("VmHWM:")[1].split()[0]))
    except (OSError, IndexError):
        pass  # it has just ended
    return largest


def with_members(document: Json, key: str, members: Iterable[Any]) -> Iterator[str]:
    """The JSON text, with the members of `key` made one by one: a child's peak starts at ours."""
    head, tail = json.dumps({**document, key: LIST_MARK}).split(f'"{LIST_MARK}"')
    opening, closing = ("[", "]") if isinstance(document[key], list) else ("{", "}")
    yield head + opening
    for index, member in enumerate(members):
        yield ("," if index else "") + json.dumps(member)[1:-1]
    yield closing + tail + "\n"


class Suite:
    """A folder with the files of `count` cases."""

    def __init__(self, options: argparse.Namespace, folder: pathlib.Path, count: int) -> None:
        self.options = options
        self.folder = folder
        self.count = count
        self.write_spec("checked.yaml", count, CHECKED)
        self.write_spec("timed.yaml", count, TIMED)

    def write(self, name: str, pieces: Iterable[str]) -> None:
        with (self.folder / name).open("a") as file:
            file.writelines(pieces)

    def write_spec(self, name: str, count: int, keys: Json) -> None:
        defaults = {"operation": "copy", "size": "8x8", "backends": self.options.backend, **keys}
        seeds = list(range(2, 2 + min(SEEDS_A_WORKLOAD, count)))
        workloads = [
            {"name": f"copy{first}", "seed": seeds} for first in range(0, count, SEEDS_A_WORKLOAD)
        ]
        self.write(name, [json.dumps({"defaults": defaults, "workloads": workloads})])

    def measure(self, command: str, code: int = 0) -> Cost:
        environment = {**os.environ, "PIXELGATE_LOCK": str(self.folder / "lock")}
        with (self.folder / "stdout").open("w") as stdout:
            process = subprocess.Popen(
                [self.options.program.absolute(), *command.split()],
                cwd=self.folder, env=environment, stdout=stdout,
            )
        worker_kib = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            worker_kib = max(worker_kib, largest_worker_kib(process.pid))
            time.sleep(POLL_S)
        _, status, usage = ended
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != code:
            sys.exit(f"pixelgate {command}: exit {process.returncode}, not {code}")
        cpu_s = usage.ru_utime + usage.ru_stime
        return Cost(cpu_s, usage.ru_maxrss / KIB_A_MIB, worker_kib / KIB_A_MIB)

    def sample(self, name: str) -> Json:
        """A file of one real case, recorded and then judged."""
        if not (self.folder / "sample").exists():
            self.write_spec("one.yaml", 1, {**TIMED, "iterations": "auto", "threshold": "10000%"})
            common = "one.yaml --out sample --baselines sample --machine m"
            self.measure(f"record {common}")
            self.measure(f"run {common} --history sample/history.jsonl")
        document: Json = json.loads((self.folder / "sample" / name).read_text())
        return document

    def recorded_cases(self) -> Iterator[tuple[str, Json]]:
        with (self.folder / "checked/m/baseline.json").open() as lines:
            for line in lines:
                if '"workload"' in line:
                    yield from json.loads("{" + line.rstrip(",\n") + "}").items()

    def make_up_baseline(self) -> None:
        baseline = self.sample("m/baseline.json")
        (timed,) = baseline["cases"].values()
        times = {phase: [STORED_NS] * 10 for phase in timed["time_ns"]}
        entries = (
            {name: {**timed, **entry, "gate": timed["gate"], "time_ns": times}}
            for name, entry in self.recorded_cases()
        )
        shutil.copytree(self.folder / "sample/m/code", self.folder / "timed/m/code")
        self.write("timed/m/baseline.json", with_members(baseline, "cases", entries))

    def fingerprints(self) -> Iterator[tuple[str, str]]:
        with (self.folder / "recorded/journal.jsonl").open() as lines:
            for line in lines:
                if case := json.loads(line).get("case"):
                    yield case["id"], case["fingerprint"]

    def make_up_history(self) -> None:
        night = self.sample("history.jsonl")
        (entry,) = night["cases"].values()
        for day in range(1, NIGHTS + 1):
            entries = ({name: {**entry, "fingerprint": own}} for name, own in self.fingerprints())
            night["time"] = f"2020-01-{day:02}T00:00:00Z"
            self.write("history.jsonl", with_members(night, "cases", entries))

    def make_up_shards(self) -> None:
        results = self.sample("results.json")
        (case,) = results["cases"]
        chance = random.Random(0)

        def vary(index: int) -> Json:
            slower = index % FAILING_ONE_IN == 0
            return {
                **case, "id": case["id"].replace("copy0", f"copy{index}"), "exit": 4 * slower,
                "time_ns": {**case["time_ns"], "kernel": chance.randrange(100, 10**6)},
                "speed": {**case["speed"], "verdict": "slower" if slower else "same"},
            }

        for shard in range(SHARDS):
            results["shard"].update(index=shard + 1, count=SHARDS)
            cases = ([vary(index)] for index in range(shard, self.count, SHARDS))
            self.write(f"{shard}.json", with_members(results, "cases", cases))

    def listing(self) -> Iterator[tuple[str, Cost]]:
        common = f"defaults: {{operation: copy, backends: {self.options.backend}}}\nworkloads:\n"
        sizes = [f"{1 + index % 100}x{1 + index // 100}" for index in range(self.count)]
        seeds = list(range(2, 2 + SEEDS_A_WORKLOAD))
        sweep = {"size": sizes[: self.count // SEEDS_A_WORKLOAD], "seed": seeds}
        self.write("sweep.yaml", [common, f"  - {json.dumps(sweep)}\n"])
        self.write("workloads.yaml", [common])
        self.write("workloads.yaml", (f"  - name: w{size}\n    size: {size}\n" for size in sizes))
        for name in ("sweep", "workloads"):
            tries = [self.measure(f"list {name}.yaml") for _ in range(LIST_TRIES)]
            best = min(tries, key=lambda cost: cost.cpu_s)
            best.worker_mib = max(cost.worker_mib for cost in tries)
            yield f"list {name}", best

    def running(self) -> Iterator[tuple[str, Cost]]:
        yield "record", self.measure(
            "record checked.yaml --machine m --baselines checked --out recorded"
        )
        self.make_up_baseline()
        self.make_up_history()
        judge = "run timed.yaml --machine m --baselines timed --history history.jsonl"
        yield "judge", self.measure(judge)
        yield "resume", self.measure(f"{judge} --resume")
        yield "history", self.measure("history history.jsonl")

    def reporting(self) -> Iterator[tuple[str, Cost]]:
        self.make_up_shards()
        shards = " ".join(f"{shard}.json" for shard in range(SHARDS))
        yield "merge", self.measure(f"merge {shards} --out merged", code=4)
        for name in FORMATS:
            yield f"report {name}", self.measure(f"report merged --format {name}")


def print_table(counts: list[int], stages: dict[str, list[Cost]]) -> None:
    """Growth is the exponent from the first count to the last: 1 is linear."""
    titles = ["stage", *(f"{count:,}: CPU s, peak MiB, worker MiB" for count in counts)]
    titles += ["growth of time, memory"] * (len(counts) > 1)
    print("| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    for stage, costs in stages.items():
        cells = [
            f"{cost.cpu_s:.2f}, {cost.peak_mib:.0f}"
            + (f", {cost.worker_mib:.1f}" if cost.worker_mib else "")
            for cost in costs
        ]
        if len(counts) > 1:
            ratios = costs[-1].cpu_s / costs[0].cpu_s, costs[-1].peak_mib / costs[0].peak_mib
            cells.append(", ".join(f"{math.log(r, counts[-1] / counts[0]):.2f}" for r in ratios))
        print("| " + " | ".join([stage, *cells]) + " |")


def main() -> None:
    parts = {"listing": Suite.listing, "running": Suite.running, "reporting": Suite.reporting}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default=SOURCE / "build/bin/pixelgate")
    parser.add_argument("--backend", default="openmp", help="a selector of one device")
    parser.add_argument("--only", choices=parts, help="one group of the stages")
    parser.add_argument("cases", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    if any(count < 1 or count % SEEDS_A_WORKLOAD for count in options.cases):
        parser.error(f"a number of cases is a multiple of {SEEDS_A_WORKLOAD}")
    stages: dict[str, list[Cost]] = {}
    for count in options.cases:
        with tempfile.TemporaryDirectory() as folder:
            suite = Suite(options, pathlib.Path(folder), count)
            for part in [options.only] if options.only else parts:
                for stage, cost in parts[part](suite):
                    print(f"{count} cases, {stage}: {cost}", file=sys.stderr)
                    stages.setdefault(stage, []).append(cost)
    print_table(options.cases, stages)


if __name__ == "__main__":
    main()
