"""scripts/benchmark_peers.py, on runs with known times."""

import json
import subprocess
import sys

import pytest

from conftest import SOURCE

GPU, T_API, NPP = "opencl.nvidia.gpu.0", "opencv_ocl.nvidia.gpu.0", "npp.nvidia.gpu.0"
LARGE, MEDIUM = "7680x4320", "2048x1536"


def case(name, target, microseconds, size=LARGE, keys="", transfer=0, **fields):
    return {
        "id": f"{name}/{size}x3-u8/{keys}{target}", "name": name, "size": size, "channels": 3,
        "target": target, "backend": target.split(".")[0], "status": "pass", "bytes": 1000,
        "device": "G" if "." in target else "C", "driver": "1.0",
        "time_ns": {"kernel": microseconds * 1000, "upload": transfer, "download": transfer},
        **fields,
    }


def tables(folder, cases, times=None):
    results = {"format": 1, "machine": {"cores": 2}, "cases": cases}
    (folder / "results.json").write_text(json.dumps(results))
    (folder / "times").write_text(times or "")
    script = SOURCE / "scripts/benchmark_peers.py"
    return subprocess.run([sys.executable, script, "results.json", "--times", "times"],
                          cwd=folder, capture_output=True, text=True)


def test_gpu_rows_meet_their_target_by_the_ratio_or_by_the_limit(tmp_path):
    printed = tables(tmp_path, [
        case("copy", GPU, 11, transfer=100_000), case("copy", NPP, 10, transfer=80_000),
        case("twice", GPU, 20), case("twice", NPP, 90), case("twice", T_API, 80),
        case("bound", GPU, 6, bytes=500), case("bound", NPP, 6),
        case("short", GPU, 20), case("short", NPP, 30), case("short", "opencv", 1),
        case("short", T_API, 0, status="skip", offload={"fallback": True}),
        case("broken", GPU, 0, status="wrong"),
        case("short", GPU, 20, MEDIUM), case("short", NPP, 30, MEDIUM),
    ]).stdout
    for text in [
        f"| twice | {LARGE} | 3 | 20.0 | opencv_ocl | 80.0 | 4.00 | 10.0 | 2.00 | met |",
        f"| bound | {LARGE} | 3 | 6.0 | npp | 6.0 | 1.00 | 5.0 | 1.20 | met |",
        f"| short | {LARGE} | 3 | 20.0 | npp | 30.0 | 1.50 | 10.0 | 2.00 | **missed** |",
        f"| broken | {LARGE} | 3 | wrong |  |  |  | 10.0 |  | **missed** |",
        f"| short | {MEDIUM} | 3 | 20.0 | npp | 30.0 | 1.50 |  |  | met |",
        f"{LARGE}: geometric mean 1.82 over 3 of 4 rows; target 2: **missed**",
        f"Left out, on the CPU: short/{LARGE}x3-u8/{T_API}",
        f"| upload | {LARGE} | 100 | 80.0 | 80% | **missed** |",
    ]:
        assert text in printed


def test_openmp_is_held_against_times_from_python_and_against_one_thread(tmp_path):
    printed = tables(tmp_path, [
        case("a", "openmp", 10, threads=2), case("a", "openmp", 19, keys="threads=1/"),
        case("a", "opencv", 100),
        case("b", "openmp", 10, threads=2), case("b", "openmp", 8, keys="threads=1/"),
        case("b", "vips", 20),
    ], f"# OpenCV 5.0.0, 2 threads, IPP True\r\na   {LARGE} c3   80.0\r\n\r\n"
       f"# OpenCV 5.0.0, G, IPP True\nb {LARGE} c3 1.0\n").stdout
    assert "| 10.0 | 19.0 | cv2 | 80.0 | 8.00 |  |  | met |" in printed
    assert "| 10.0 | 8.0 | vips | 20.0 | 2.00 |  |  | **missed** |" in printed
    assert "All sizes: geometric mean 4.00 over 2 of 2 rows; target 3: met" in printed


@pytest.mark.parametrize("cases, times, words", [
    ([case("a", "openmp", 1)], f"a {LARGE} c3 1.0", "times:1: expected a header"),
    ([case("a", "opencv", 1)], None, "no case on openmp or opencl"),
])
def test_bad_input_is_named(tmp_path, cases, times, words):
    outcome = tables(tmp_path, cases, times)
    assert outcome.returncode == 1 and words in outcome.stderr and not outcome.stdout
