"""Whatever the operation, shape, parameters and layout, each backend agrees with the reference.

PIXELGATE_TEST_SEED chooses other workloads, and PIXELGATE_TEST_DEPTH multiplies their number."""

import json
import os
import random

import pytest
from conftest import BUILD, needs_opencl
from random_workloads import choices_in, draw, write_spec

SEED = int(os.environ.get("PIXELGATE_TEST_SEED", 1))
DEPTH = int(os.environ.get("PIXELGATE_TEST_DEPTH", 1))
CPU_DRAWS = 12 * DEPTH  # of each operation
OPENCL_DRAWS = 4 * DEPTH  # in all, since each costs a build
MAX_SHOWN = 10


def failures(outcome, workloads):
    """Each with a whole spec that repeats it."""
    by_name = {workload["name"]: workload for workload in workloads}
    return [
        f"{case['id']}: {case['reason']}\n"
        + json.dumps({**by_name[case["name"]], "backends": case["backend"]})
        for case in outcome.cases
        if case["status"] not in ("pass", "skip")
    ]


def passed_cases(pixelgate, workloads, backend, *options):
    outcome = pixelgate("run", write_spec(pixelgate, workloads), "--backend", backend, *options)
    assert outcome.results, outcome.stderr
    if found := failures(outcome, workloads):
        lines = [f"{len(found)} failed with PIXELGATE_TEST_SEED={SEED}", *found[:MAX_SHOWN]]
        pytest.fail("\n\n".join(lines), pytrace=False)
    return [case for case in outcome.expect(0).cases if case["status"] == "pass"]


def test_openmp_in_every_instruction_set(pixelgate):
    keys = json.loads(pixelgate("schema").stdout)["definitions"]["keys"]["properties"]
    isas = choices_in(keys["isa"])
    workloads = [{**one, "isa": isas} for one in draw(pixelgate, SEED, CPU_DRAWS)]
    passed = passed_cases(pixelgate, workloads, "openmp")
    assert {case["name"] for case in passed} == {workload["name"] for workload in workloads}
    best = pixelgate("run", pixelgate.spec(backends="openmp")).expect(0).case["isa"]
    assert {"baseline", best} <= {case.get("isa") for case in passed}


@needs_opencl
def test_opencl(pixelgate):
    """The operations take turns, in an order that the seed chooses."""
    workloads = draw(pixelgate, SEED, DEPTH)
    random.Random(SEED).shuffle(workloads)
    workloads.sort(key=lambda workload: int(workload["name"].rpartition("-")[2]))
    assert passed_cases(pixelgate, workloads[:OPENCL_DRAWS], "opencl")


@pytest.mark.parametrize("peer", ["imagemagick", "opencv", "vips"])
def test_a_peer(pixelgate, peer):
    if not (BUILD / f"lib/pixelgate/backends/{peer}.so").exists():
        pytest.skip(f"{peer} is not built")
    assert passed_cases(pixelgate, draw(pixelgate, SEED, CPU_DRAWS // 3), peer)


def test_a_failure_names_the_seed_and_a_spec_that_repeats_it(pixelgate):
    plugin = ("--plugin", BUILD / "packs/copier.so")
    pixelgate.environment["PLUGIN_ERROR"] = "100"
    drawn = draw(pixelgate, SEED, 2)
    copies = [{**one, "type": "u8"} for one in drawn if one["operation"] == "copy"]
    with pytest.raises(pytest.fail.Exception, match=f"PIXELGATE_TEST_SEED={SEED}") as failure:
        passed_cases(pixelgate, copies, "copier", *plugin)
    spec = pixelgate.write("again.yaml", str(failure.value).splitlines()[-1])
    assert pixelgate("run", spec, *plugin).expect(1).case["reason"] in str(failure.value)
