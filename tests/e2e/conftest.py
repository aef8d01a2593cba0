"""Drives the real program, in a folder of each test's own."""

import dataclasses
import json
import os
import pathlib
import shutil
import subprocess

import pytest

PROGRAM = os.environ["PIXELGATE"]
BUILD = pathlib.Path(os.environ["PIXELGATE_BUILD"])
SOURCE = pathlib.Path(__file__).resolve().parents[2]
SANITIZED = "PIXELGATE_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
HANG_LIMIT_S = 900

needs_opencl = pytest.mark.skipif(
    not (BUILD / "lib/pixelgate/backends/opencl.so").exists(), reason="built without OpenCL"
)


@dataclasses.dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    results: dict

    @property
    def cases(self):
        return self.results["cases"]

    @property
    def case(self):
        (only,) = self.cases
        return only

    def expect(self, code):
        assert self.code == code, self.stdout + self.stderr
        return self


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        self.program = PROGRAM
        self.environment = dict(
            os.environ,
            PIXELGATE_LOCK=str(folder / "lock"),
            PIXELGATE_SYSROOT=str(folder / "sysroot"),
            TMPDIR=str(folder / "tmp"),
            POCL_CACHE_DIR=os.environ.get("POCL_CACHE_DIR", str(BUILD / "pocl-cache")),
            OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd",
        )
        self.environment.pop("OCL_ICD_FILENAMES", None)
        (folder / "tmp").mkdir()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def spec(self, name="spec.yaml", **keys):
        """Writes a small check-only workload, changed by `keys`. JSON is YAML."""
        workload = {"operation": "gaussian_blur", "size": "97x61", "iterations": 0, **keys}
        return self.write(name, json.dumps({k: v for k, v in workload.items() if v is not None}))

    def move_home(self, *backends):
        """From now on runs a copy of the program that has only these files among its backends."""
        home = self.folder / "home"
        modules = pathlib.Path(PROGRAM).parents[1] / "lib/pixelgate"
        (home / "lib/pixelgate/backends").mkdir(parents=True)
        for name in ["builtin.so", *(f"backends/{file}" for file in backends)]:
            (home / "lib/pixelgate" / name).symlink_to(modules / name)
        (home / "bin").mkdir()
        self.program = shutil.copy(PROGRAM, home / "bin")

    def start(self, *arguments, env=None, stdout=subprocess.PIPE, **options):
        return subprocess.Popen(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def finish(self, process, out="pixelgate-out"):
        stdout, stderr = process.communicate(timeout=HANG_LIMIT_S)
        path = self.folder / out / "results.json"
        results = json.loads(path.read_text()) if path.exists() else None
        return Outcome(process.returncode, stdout, stderr, results)

    def __call__(self, *arguments, env=None):
        out = arguments[arguments.index("--out") + 1] if "--out" in arguments else "pixelgate-out"
        return self.finish(self.start(*arguments, env=env), out)

    @property
    def baseline_path(self):
        (path,) = self.folder.glob("baselines/*/baseline.json")
        return path

    @property
    def baseline(self):
        return json.loads(self.baseline_path.read_text())

    def scale_baseline(self, factor, phase="kernel"):
        """As if the recorded times of a phase had been `factor` times what they were."""
        baseline = self.baseline
        for entry in baseline["cases"].values():
            times = entry["time_ns"]
            times[phase] = [max(1, round(ns * factor)) for ns in times[phase]]
        self.baseline_path.write_text(json.dumps(baseline))


@pytest.fixture(autouse=True)
def sanitizer_reports(tmp_path_factory, monkeypatch):
    """The folder where a sanitized build's processes report. A test fails if one is left there.

    An exit code would not do: many tests expect a worker to die."""
    folder = tmp_path_factory.mktemp("sanitizers")
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        monkeypatch.setenv(name, f"{os.environ.get(name, '')}:log_path='{folder}/report'")
    yield folder
    if reports := [path.read_text(errors="replace") for path in folder.iterdir()]:
        pytest.fail(f"{len(reports)} sanitizer reports. The first:\n{reports[0]}", pytrace=False)


@pytest.fixture
def pixelgate(tmp_path, sanitizer_reports):
    return Workspace(tmp_path)
