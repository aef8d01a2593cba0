"""No pattern holds both zeros, or denormals, where the minima and maxima of hardware differ."""

import itertools
import json
import struct

# Both signs of the largest float, one, the two least denormals and zero.
BITS = [sign | bits for sign in (0, 1 << 31) for bits in (0x7F7FFFFF, 0x3F800000, 2, 1, 0)]


def test_special_floats_are_ordered_alike_everywhere(pixelgate):
    # Every two values meet, in runs longer than the window.
    runs = [bits for pair in itertools.combinations(BITS, 2) for bits in pair]
    samples = [bits for bits in runs for _ in range(8)]
    header = f"Pf\n{len(samples)} 1\n-1.0\n".encode()
    path = pixelgate.folder / "special.pfm"
    path.write_bytes(header + struct.pack(f"<{len(samples)}I", *samples))
    workload = {"operation": "dilate", "params": {"ksize": 7}, "input": path.name}
    spec = pixelgate.write("s.yaml", json.dumps(workload | {"iterations": 0}))
    cases = pixelgate("run", spec).expect(0).cases
    assert {case["backend"] for case in cases if case["status"] == "pass"} >= {"openmp", "opencl"}
