"""--shard and merge."""

import json
import shutil

import pytest
from farm import IDS, failures, four_copies, junit, statuses_by_id, strike
from faults import Fault, miscompile

SIZES = [f"{width}x7" for width in range(1, 13)]


def shards(pixelgate, *more, count=3, name="shard", env=None):
    folders = [f"{name}{index}" for index in range(1, count + 1)]
    for index, out in enumerate(folders, 1):
        pixelgate("run", "spec.yaml", "--shard", f"{index}/{count}", "--out", out, *more, env=env)
    return folders


def cpu_shards(pixelgate, *more, **keys):
    pixelgate.spec(size=SIZES, backends=["reference", "openmp"])
    return shards(pixelgate, *more, **keys)


def edit(pixelgate, folder, change):
    path = pixelgate.folder / folder / "results.json"
    results = json.loads(path.read_text())
    change(results)
    path.write_text(json.dumps(results))


def errors_of(pixelgate, *inputs):
    outcome = pixelgate("merge", *inputs).expect(3)
    assert "FAILED" in outcome.stdout or "INTERRUPTED" in outcome.stdout
    assert junit(pixelgate).get("errors") != "0"
    return "\n".join(outcome.results["errors"])


def test_shards_merge_to_the_cases_of_one_run(pixelgate):
    spec = pixelgate.spec(operation="copy", variant="plain", size=SIZES)
    skips = ["--skips", pixelgate.write("skips", "^copy/3x7")]
    env = miscompile(pixelgate).env
    whole = pixelgate("run", spec, *skips, "--out", "whole", env=env).expect(1)
    assert {case["status"] for case in whole.cases} == {"pass", "wrong", "skip"}

    folders = shards(pixelgate, *skips, env=env)
    merged = pixelgate("merge", "shard3", "shard1/results.json", "shard2").expect(1)
    assert statuses_by_id(merged) == statuses_by_id(whole)
    assert merged.results["errors"] == []
    assert sorted(failures(pixelgate).split()) == sorted(failures(pixelgate, "whole").split())
    assert junit(pixelgate).attrib["failures"] == junit(pixelgate, "whole").attrib["failures"]

    for folder in folders:
        shutil.rmtree(pixelgate.folder / folder)
    images = {case["id"]: case["output"] for case in whole.cases if case["status"] == "wrong"}
    for case in merged.cases:
        if case["id"] in images:
            copy = pixelgate.folder / "pixelgate-out" / case["output"]
            original = pixelgate.folder / "whole" / images[case["id"]]
            assert copy.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("each, total", [(2**53 + 1, 3 * 2**53 + 3), (2**63 - 1, 2**63 - 1)])
def test_sums_are_exact_and_do_not_wrap(pixelgate, each, total):
    folders = cpu_shards(pixelgate)
    for folder in folders:
        edit(pixelgate, folder, lambda results: results.update(duration_ns=each))
    assert pixelgate("merge", *folders).expect(0).results["duration_ns"] == total


def test_hosts_of_one_machine_name_share_the_shards(pixelgate):
    folders = cpu_shards(pixelgate)
    edit(pixelgate, "shard2", lambda results: results["machine"].update(host="node2"))
    merged = pixelgate("merge", *folders).expect(0)
    assert len(merged.cases) == 24 and "@" not in merged.stdout
    assert "node2" in {case["host"] for case in merged.cases}


def test_an_empty_shard_is_no_failure_unless_all_are(pixelgate):
    pixelgate.spec(backends=["openmp"])
    assert len(pixelgate("merge", *shards(pixelgate)).expect(0).cases) == 1
    skips = pixelgate.write("skips", "openmp")
    assert "no case ran" in errors_of(pixelgate, *shards(pixelgate, "--skips", skips))


def test_a_missing_dead_or_doubled_shard_is_noticed(pixelgate):
    folders = cpu_shards(pixelgate, "--machine", "rig")
    assert errors_of(pixelgate, "shard1", "shard3") == "shard 2/3 of rig is missing"
    assert "shard 1/3 of rig is doubled" in errors_of(pixelgate, *folders, "shard1")
    (pixelgate.folder / "shard2/results.json").unlink()
    assert "cannot read shard2/results.json" in errors_of(pixelgate, *folders)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda results: results.update(complete=False), "in shard2, is incomplete"),
        (lambda results: results.update(errors=["the disk is full"]), "the disk is full"),
        (lambda results: results["shard"]["targets"].update(openmp=[]), "different openmp devices"),
        (lambda results: results["shard"].update(packs="another"), "different packs"),
    ],
)
def test_a_troubled_shard_is_noticed(pixelgate, change, message):
    folders = cpu_shards(pixelgate)
    edit(pixelgate, "shard2", change)
    assert message in errors_of(pixelgate, *folders)


@pytest.mark.parametrize(
    "seed, arguments, what",
    [
        (7, ["run", "--shard", "2/3", "--commit", "a"], "suites"),
        (None, ["run", "--shard", "2/4", "--commit", "a"], "shard counts"),
        (None, ["run", "--shard", "2/3", "--commit", "a", "--filter", "*/openmp"], "selections"),
        (None, ["run", "--shard", "2/3", "--commit", "b"], "commits"),
        (None, ["record", "--shard", "2/3", "--commit", "a"], "commands"),
    ],
)
def test_a_shard_of_another_run_is_noticed(pixelgate, seed, arguments, what):
    folders = cpu_shards(pixelgate, "--commit", "a")
    spec = pixelgate.spec(size=SIZES, backends=["reference", "openmp"], seed=seed)
    pixelgate(*arguments, spec, "--out", "shard2").expect(0)
    assert f"different {what}" in errors_of(pixelgate, *folders)


def test_machines_are_kept_apart(pixelgate):
    spec = four_copies(pixelgate)
    folders = shards(pixelgate, "--machine", "good", count=2)
    bad = ["run", spec, "--machine", "bad one", "--out", "bad"]
    pixelgate(*bad, env=strike(pixelgate, "flip", 1).env).expect(1)

    merged = pixelgate("merge", *folders, "bad").expect(1)
    twins = {case["machine"]: case["status"] for case in merged.cases if case["id"] == IDS[0]}
    assert (len(merged.cases), twins) == (8, {"good": "pass", "bad one": "wrong"})
    names = {case.get("name") for case in junit(pixelgate).iter("testcase")}
    assert names == {f"{id}@{machine}" for id in IDS for machine in twins}
    assert f"wrong   {IDS[0]}@bad one" in merged.stdout
    assert failures(pixelgate) == f'"{IDS[0]}@bad one",Fail\n'

    known = ["--expect", "pixelgate-out/failures.csv"]
    pixelgate(*bad, *known, env=strike(pixelgate, "flip", 1).env).expect(0)
    pixelgate("run", spec, "--machine", "good", "--out", "good", *known).expect(0)
    assert "2/2 of good is missing" in errors_of(pixelgate, "shard1", "bad")


def test_a_driver_that_crashes_in_every_shard_is_one_case(pixelgate):
    pixelgate.spec(size=SIZES)
    crash = Fault(pixelgate, "crash", at="clGetDeviceIDs")
    merged = pixelgate("merge", *shards(pixelgate, env=crash.env)).expect(3)
    assert crash.fired == 3 and merged.results["errors"] == []
    assert [case["name"] for case in merged.cases if case["status"] == "crash"] == ["devices"]


def test_bad_inputs_are_refused_and_nothing_is_lost(pixelgate):
    folders = cpu_shards(pixelgate)
    refused = pixelgate("merge", *folders, "--out", "./shard1/").expect(2)
    assert "overwritten" in refused.stderr and refused.results["shard"]["index"] == 1
    pixelgate("merge", *folders, "--out", "merged").expect(0)
    assert "names no shard" in pixelgate("merge", "merged").expect(2).stderr
    assert "nowhere" in pixelgate("merge", "nowhere").expect(2).stderr


def test_a_shard_knows_its_drivers_versions(pixelgate):
    pixelgate.spec(backends="opencl")
    run = pixelgate("run", "spec.yaml").expect(0)
    (target,) = run.results["shard"]["targets"]["opencl"]
    assert run.case["driver"] in target


def test_the_note_that_speed_was_not_judged_survives(pixelgate):
    pixelgate.spec(size=SIZES, backends="openmp", iterations=1, warmup=0, rounds=1)
    merged = pixelgate("merge", *shards(pixelgate, "--machine", "rig")).expect(0)
    (note,) = merged.results["notes"]
    assert note.startswith("rig: speed was not judged") and note in merged.stdout


@pytest.mark.parametrize("order", [("slower", "wrong"), ("wrong", "slower")])
def test_of_a_doubled_case_the_graver_record_stays(pixelgate, order):
    spec = pixelgate.spec(backends="openmp")
    changes = {
        "slower": {"speed": {"verdict": "slower"}, "exit": 4},
        "wrong": {"status": "wrong", "exit": 1},
    }
    for out, change in changes.items():
        pixelgate("run", spec, "--out", out).expect(0)
        edit(pixelgate, out, lambda results: results["cases"][0].update(change))
    assert pixelgate("merge", *order).expect(1).case["status"] == "wrong"
