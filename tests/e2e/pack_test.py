"""Users' packs and plug-in backends."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import SOURCE, needs_opencl
from probe import DAWDLING, INVERT, pack

CHECKED = {**INVERT, "iterations": 0}
PLUGIN = ("--plugin", pack("copier"))


@pytest.fixture
def own_pack(pixelgate):
    (pixelgate.folder / "specs").mkdir()
    return shutil.copy(pack("probe"), pixelgate.folder / "specs/my pack.so")


@needs_opencl
def test_the_manual_s_pack_builds_and_runs(pixelgate):
    page = (SOURCE / "docs/packs.md").read_text()
    pixelgate.write("invert.c", re.search("```c\n(.*?)```", page, re.S)[1])
    pixelgate.write("spec.yaml", re.search("```yaml\n(.*?)```", page, re.S)[1])
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "invert.c", "-o", "invert.so", "-I",
                    SOURCE / "kernels/include"], cwd=pixelgate.folder, check=True)
    run = pixelgate("run", "spec.yaml").expect(0)
    assert [case["status"] for case in run.cases] == ["pass", "skip", "skip"]
    assert "no case that ran is gated" in run.stdout


@pytest.mark.parametrize("spec", [
    {**CHECKED, "packs": "my pack.so"},
    {"packs": ["my pack.so"], "workloads": [CHECKED]},
    {"defaults": {**CHECKED, "packs": ["my pack.so"]}, "workloads": [{"name": "a"}]},
])
def test_a_spec_names_its_packs_relative_to_itself(pixelgate, own_pack, spec):
    pixelgate.write("specs/spec.yaml", json.dumps(spec))
    assert pixelgate("run", "specs").expect(0).case["operation"] == "invert"


def test_a_workload_s_pack_serves_that_workload_alone(pixelgate, own_pack):
    workloads = [{**CHECKED, "packs": "my pack.so"}, {**CHECKED, "name": "other"}]
    pixelgate.write("specs/spec.yaml", json.dumps(workloads))
    assert pixelgate("check", "specs").expect(2).stderr.count('unknown operation "invert"') == 1


def test_a_spec_s_pack_is_replayed_replaced_and_compared(pixelgate, own_pack):
    pixelgate.spec("specs/spec.yaml", **{**INVERT, "iterations": 3, "packs": "my pack.so"})
    pixelgate("record", "specs").expect(0)
    pixelgate("run", "specs", *DAWDLING).expect(4)
    pixelgate("compare", "specs", "--new-pack", pack("probe_dawdling")).expect(4)
    pixelgate("compare", "specs", "--new-env", "PROBE_SLEEP_US=20000").expect(4)
    shutil.copy(pack("probe_dawdling"), own_pack)
    assert pixelgate("run", "specs").expect(4).case["speed"]["method"] == "replay"


@pytest.mark.parametrize("packs, part", [
    ("absent.so", "is it built?"),
    (str(pack("probe_future")), "probe_future.so was built for version 3"),
    (str(pack("copier")), "is not a pack"),
    ({"sweep": [str(pack("probe"))]}, "cannot be swept"),
])
def test_a_bad_pack_is_refused_at_its_place(pixelgate, packs, part):
    pixelgate.write("spec.yaml", f"operation: invert\nsize: 8x8\npacks: {json.dumps(packs)}\n")
    (line,) = pixelgate("run", "spec.yaml").expect(2).stderr.splitlines()
    assert line.startswith("spec.yaml:3:8: ") and part in line


def test_a_plug_in_is_verified_timed_and_gated(pixelgate):
    pixelgate.spec(operation=["copy", "resize"], backends="copier", iterations=2, rounds=2)
    assert "a copier" in pixelgate("devices", *PLUGIN).expect(0).stdout
    pixelgate("record", "spec.yaml", *PLUGIN).expect(0)
    copied, resized = pixelgate("run", "spec.yaml", *PLUGIN).expect(0).cases
    assert (copied["id"], copied["speed"]["method"]) == ("copy/97x61x3-u8/copier", "replay")
    assert (resized["status"], resized["reason"]) == ("skip", "it only copies")


def test_a_plug_in_may_be_off_by_one_level_unless_the_spec_says(pixelgate):
    pixelgate.spec(operation="copy", backends="copier")
    pixelgate("run", "spec.yaml", *PLUGIN, env={"PLUGIN_ERROR": "1"}).expect(0)
    wrong = pixelgate("run", "spec.yaml", *PLUGIN, env={"PLUGIN_ERROR": "2"}).expect(1)
    assert "the tolerance is the default, abs 1" in wrong.case["reason"]
    pixelgate.spec(operation="copy", backends="copier", tolerance={"abs": 0})
    pixelgate("run", "spec.yaml", *PLUGIN, env={"PLUGIN_ERROR": "1"}).expect(1)


def test_a_plug_in_cannot_go_unused_or_mismatched(pixelgate):
    pixelgate.spec(operation="copy")
    assert "no case runs" in pixelgate("run", "spec.yaml", *PLUGIN).expect(2).stderr
    future = ("--plugin", pack("copier_future"), "--backend", "copier_future")
    assert "copier_future.so was built for version 3" in (
        pixelgate("run", "spec.yaml", *future).expect(3).stdout)
    shutil.copy(pack("copier"), pixelgate.folder / "openmp.so")
    assert "already" in pixelgate("run", "spec.yaml", "--plugin", "openmp.so").expect(2).stderr
