"""Bounds by element, from the reference through the comparison to a reproducer."""

import random
import struct

import pytest
from faults import STORE, Fault
from repro_test import Reproducer, assert_same_finding

WIDTH = 67
FROM_FILE = {"input": "in.pfm", "size": None}


def write_rows(pixelgate, name, rows):
    samples = [value for row in reversed(rows) for value in row]
    header = f"Pf\n{len(rows[0])} {len(rows)}\n-1\n".encode()
    (pixelgate.folder / name).write_bytes(header + struct.pack(f"<{len(samples)}f", *samples))


def noise(*scales):
    source = random.Random(1)
    return [[scale * source.uniform(-1, 1) for _ in range(WIDTH)] for scale in scales]


def test_a_faint_row_is_held_to_its_own_bound(pixelgate):
    write_rows(pixelgate, "in.pfm", noise(1e6, 1e-6, 1))
    spec = pixelgate.spec(operation="dot", variant="plain", backends=["opencl"], **FROM_FILE)
    right = pixelgate("run", spec).expect(0).case
    assert Reproducer(pixelgate, right).run(0).endswith("PASS\n")

    wrong = STORE.replace("pixel[channel]", "pixel[channel] * (y == 1 ? 1.0001f : 1.000001f)")
    fault = Fault(pixelgate, "miscompile", find=STORE, replace=wrong)
    case = pixelgate("run", spec, env=fault.env).expect(1).case
    assert fault.fired
    assert (case["failure"]["count"], case["failure"]["first"]["y"]) == (1, 1)
    assert_same_finding(Reproducer(pixelgate, case).run(1, env=fault.env), case)


@pytest.mark.parametrize("operation", ["dot", "potential"])
def test_values_at_the_ends_of_the_range_raise_no_alarm(pixelgate, operation):
    write_rows(pixelgate, "in.pfm", noise(1e-42, 1e-21, 1e18, 1e20, 3e38, 0))
    cases = pixelgate("run", pixelgate.spec(operation=operation, **FROM_FILE)).expect(0).cases
    assert {case["backend"] for case in cases} == {"reference", "openmp", "opencl"}


def test_a_pipeline_that_goes_on_needs_a_tolerance(pixelgate):
    keys = {"operation": None, "type": "f32", "channels": 1, "backends": ["openmp"]}
    steps = [{"operation": "copy"}, {"operation": "potential"}]
    pixelgate("run", pixelgate.spec(steps=steps, **keys)).expect(0)
    refused = pixelgate("run", pixelgate.spec(steps=steps[::-1], **keys)).expect(2)
    assert "state a `tolerance`" in refused.stderr
