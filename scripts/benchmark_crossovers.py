#!/usr/bin/env python3
"""Checks each crossover that `pixelgate explain` reported, by a direct `run` on either side of it.

The CPU must win at half the size, and the device at twice the size. Exits 1 unless all do.
Gradual changes are checked at their two ends, and counted apart: they promise less.
Run it in the folder in which `explain` ran; further options, such as --plugin, go to `run`.
"""

import argparse
import dataclasses
import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Any, Iterator

Json = dict[str, Any]


@dataclasses.dataclass
class Duel:
    """One side of one crossover: the workloads to run, and who should win."""

    title: str
    phase: str
    device: Json
    rivals: list[Json]
    expected: str
    gradual: bool


def workload_of(probe: Json, case: Json, data: Json) -> Json:
    """The probe's settings with other data, as a workload that can stand in any folder."""
    workload: Json = {**probe["keys"], **data, "backends": [probe["target"]]}
    for timing in ("name", "warmup", "iterations", "rounds", "soak", "gate"):
        workload.pop(timing, None)
    if "pack" in case:
        workload["packs"] = [case["pack"]]
    if "kernel" in workload:
        source = pathlib.Path(case["spec"]).parent / workload["kernel"]["source"]
        workload["kernel"] = {**workload["kernel"], "source": str(source.resolve())}
    return workload


def duels_of(entry: Json, evidence: Json, case: Json) -> Iterator[Duel]:
    probes = evidence["probes"]
    own = next(p for p in probes if p["role"] == "case" and p["id"] == entry["id"])
    rivals = [p for p in probes if p["role"] == "rival" and "keys" in p and p["status"] == "pass"]
    for crossover in entry.get("crossovers", []):
        gradual = "below" in crossover
        if crossover["verdict"] != "from" and not gradual:
            continue
        mode = crossover["mode"]
        claim = f"{mode} {'by' if gradual else 'from'} {crossover['size']}"
        for side, expected in zip(("below", "size") if gradual else ("half", "twice"),
                                  ("cpu", "device")):
            data = evidence["sizes"][crossover[side]]
            device = workload_of(own, case, data)
            device["memory"] = entry["memory"] if mode == "resident" else mode
            yield Duel(
                f"{entry['id']} {claim}: at {crossover[side]}",
                "kernel" if mode == "resident" else "total",
                device,
                [workload_of(rival, case, data) for rival in rivals],
                expected,
                gradual,
            )


def read_duels(path: pathlib.Path) -> list[Duel]:
    results = json.loads((path / "results.json" if path.is_dir() else path).read_text())
    if "explanations" not in results:
        sys.exit(f"{path} is not from `pixelgate explain`")
    cases = {case["id"]: case for case in results["cases"]}
    return [
        duel
        for explanation, evidence in zip(results["explanations"], results["evidence"])
        for entry in explanation["devices"]
        for duel in duels_of(entry, evidence, cases[entry["id"]])
    ]


def identity(workload: Json) -> str:
    return json.dumps(workload, sort_keys=True)


def run_directly(workloads: list[Json], command: list[str], rounds: int) -> dict[str, Json]:
    """The times of each distinct workload that passed, by its identity."""
    distinct = {identity(workload): workload for workload in workloads}
    order = list(distinct)
    named = [{**distinct[key], "name": f"w{i}", "rounds": rounds} for i, key in enumerate(order)]
    with tempfile.TemporaryDirectory() as folder:
        spec = pathlib.Path(folder, "direct.yaml")
        spec.write_text(json.dumps({"workloads": named}))
        run = subprocess.run([*command, str(spec), "--out", folder], check=False, text=True,
                             stdout=subprocess.PIPE)
        if run.returncode != 0:
            sys.exit(f"{run.stdout}the direct run ended with exit code {run.returncode}")
        cases = json.loads(pathlib.Path(folder, "results.json").read_text())["cases"]
    return {order[int(c["name"][1:])]: c["time_ns"] for c in cases if c["status"] == "pass"}


def confirm(duel: Duel, times: dict[str, Json]) -> bool:
    cpu_ns = [times[key]["kernel"] for key in map(identity, duel.rivals) if key in times]
    if not cpu_ns or identity(duel.device) not in times:
        print(f"NOT RUN    {duel.title}")
        return False
    device_ns = times[identity(duel.device)][duel.phase]
    winner = "device" if device_ns < min(cpu_ns) else "cpu"
    print(f"{'confirmed' if winner == duel.expected else 'REFUTED':10} {duel.title} the {winner}"
          f" wins: device {device_ns / 1e3:.1f} us, cpu {min(cpu_ns) / 1e3:.1f} us")
    return winner == duel.expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("results", type=pathlib.Path, help="explain's results.json, or its folder")
    parser.add_argument("--pixelgate", default="pixelgate", help="the program")
    parser.add_argument("--rounds", type=int, default=3, help="fresh processes for each case")
    arguments, further = parser.parse_known_args()
    duels = read_duels(arguments.results)
    workloads = [workload for duel in duels for workload in (*duel.rivals, duel.device)]
    command = [arguments.pixelgate, "run", *further]
    times = run_directly(workloads, command, arguments.rounds) if duels else {}
    sides = [confirm(duel, times) for duel in duels]
    held: dict[bool, list[bool]] = {False: [], True: []}
    for duel, lower, upper in zip(duels[::2], sides[::2], sides[1::2]):
        held[duel.gradual].append(lower and upper)
    print(f"{sum(held[False])} of {len(held[False])} crossovers confirmed on both sides, and"
          f" {sum(held[True])} of {len(held[True])} gradual changes")
    return 0 if all(held[False]) else 1


if __name__ == "__main__":
    sys.exit(main())
