"""`explain` on this machine. Who wins depends on it, so causes are tested in tests/unit/explain."""

import json
import subprocess
import sys

from conftest import PROGRAM, SOURCE
from own_kernel import BLUR, own_spec
from probe import pack

SMALL = ("--max-mib", 1)
# 384 KiB of input and output, so the search cannot go up.
SHAPE = {"size": "256x256", "channels": 3}


def only_explanation(outcome):
    (explanation,) = outcome.results["explanations"]
    return explanation


def probes_of(outcome, role):
    return [probe for probe in outcome.results["evidence"][0]["probes"] if probe["role"] == role]


def test_without_any_driver_it_says_that_there_is_no_gpu(pixelgate):
    (pixelgate.folder / "none").mkdir()
    spec = pixelgate.spec(size=None, input=str(SOURCE / "specs/photo.jpg"))
    outcome = pixelgate("explain", spec, *SMALL, env={"OCL_ICD_VENDORS": "none"}).expect(0)
    explanation = only_explanation(outcome)
    assert explanation["cause"] == "gpu_not_used" and explanation["devices"] == []
    assert "No GPU was found" in explanation["sentences"][-1]
    assert explanation["decode_ns"] == outcome.case["decode_ns"] > 0
    (scaling,) = explanation["scaling"]
    assert scaling["points"][0]["speedup"] == 1
    assert scaling["points"][-1]["threads"] == outcome.results["machine"]["cores"]
    assert pixelgate("report", "pixelgate-out").expect(0).stdout == outcome.stdout
    assert all(sentence in outcome.stdout for sentence in explanation["sentences"])


def test_an_own_kernel_is_explained_and_its_crossover_can_be_checked(pixelgate):
    outcome = pixelgate("explain", own_spec(pixelgate, **SHAPE), *SMALL).expect(0)
    explanation = only_explanation(outcome)
    (device,) = explanation["devices"]
    assert explanation["cpu"]["target"] == "openmp" and device["cause"] == "gpu_not_used"
    assert device["tuned_ns"] > 0 and device["time_ns"]["start"] > 0
    assert device["ceilings"]["bandwidth"]["share"] > 0
    modes = [crossover["mode"] for crossover in device["crossovers"]]
    assert modes == ["resident", "copy", "pinned", "mapped", "host_ptr"]
    sizes = [point["size"] for point in device["crossovers"][0]["points"]]
    assert "128x128" in sizes and sizes[-1] == "256x256"

    # One size stands on both sides, so whoever wins there, one side is refuted.
    claim = {"mode": "pinned", "verdict": "from", "size": "X", "half": sizes[0], "twice": sizes[0]}
    device["crossovers"] = [claim]
    pixelgate.write("claim.json", json.dumps(outcome.results))
    script = [sys.executable, SOURCE / "scripts/benchmark_crossovers.py", "claim.json"]
    check = subprocess.run([*script, "--pixelgate", PROGRAM, "--rounds", "1"], text=True,
                           cwd=pixelgate.folder, env=pixelgate.environment, capture_output=True)
    verdicts = sorted(line.split()[0] for line in check.stdout.splitlines())
    assert (check.returncode, verdicts) == (1, ["0", "REFUTED", "confirmed"]), check.stderr


def test_output_that_is_wrong_at_another_size_gets_no_explanation(pixelgate):
    source = BLUR.replace("sum + 0.5f", "sum + (width == 256 ? 0.5f : 9.5f)")
    spec = own_spec(pixelgate, source, **SHAPE, build_options="-cl-opt-disable")
    outcome = pixelgate("explain", spec, *SMALL).expect(1)
    (device,) = only_explanation(outcome)["devices"]
    (sentence,) = device["sentences"]
    assert "size=128x128" in sentence and "wrong output" in sentence
    assert "time_ns" not in device and "cause" not in device
    own, wrong = outcome.cases
    assert (own["status"], wrong["status"]) == ("pass", "wrong") and own["id"] in wrong["rerun"]


def test_a_wrong_plug_in_is_no_rival(pixelgate):
    spec = pixelgate.spec(operation="copy", backends="copier")
    command = ("explain", spec, "--plugin", pack("copier"), *SMALL)
    outcome = pixelgate(*command).expect(0)
    assert {probe["target"] for probe in probes_of(outcome, "rival")} == {"openmp", "copier"}
    explanation = only_explanation(pixelgate(*command, env={"PLUGIN_ERROR": "2"}).expect(1))
    assert explanation["cpu"]["target"] == "openmp" and "cause" not in explanation
    assert "wrong output" in explanation["sentences"][0]


def test_a_pipeline_is_scaled(pixelgate):
    spec = pixelgate.spec(operation=None, steps=["copy", "copy"], backends="opencl", **SHAPE)
    outcome = pixelgate("explain", spec, *SMALL).expect(0)
    smaller = {probe["memory"] for probe in probes_of(outcome, "size") if probe["step"] == -2}
    assert smaller == {"copy", "pinned", "mapped", "host_ptr", "image"}


def test_the_studies_are_valid(pixelgate):
    listed = pixelgate("list", SOURCE / "specs/studies").expect(0).stdout
    assert "thumbnail/549x412x3-u8" in listed
