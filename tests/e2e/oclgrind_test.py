"""The built-in kernels under Oclgrind, which only prints what it finds: into each case's log."""

import pathlib
import re
import shutil

import pytest
from conftest import BUILD, SOURCE

PACKS = BUILD / "tests/fixtures/oclgrind"
SPEC = SOURCE / "tests/fixtures/oclgrind/kernels.yaml"
# Oclgrind is no CPU, so it gets the plans for a GPU unless a pack says otherwise.
PLANS = {"gpu": [], "cpu": ["--pack", PACKS / "cpu_plans.so"]}
# Not OCLGRIND_UNINITIALIZED: in 21.10 it gives up at LLVM's `freeze`, and crashes on our kernels.
CHECKS = {"OCLGRIND_CHECK_API": "1", "OCLGRIND_DATA_RACES": "1", "OCLGRIND_UNIFORM_WRITES": "1"}


@pytest.fixture
def simulate(pixelgate):
    program = shutil.which("oclgrind")
    assert program, "Oclgrind is not installed"
    prefix = pathlib.Path(program).resolve().parents[1]
    library = next(prefix.glob("lib*/**/liboclgrind-rt-icd.so"))
    pixelgate.environment["OCL_ICD_VENDORS"] = str(pixelgate.write("oclgrind.icd", f"{library}\n"))

    def run(*arguments, **variables):
        return pixelgate("run", *arguments, "--backend", "opencl:oclgrind", env=CHECKS | variables)

    return run


def findings(case):
    """All that was printed, but for the compiler's count of its warnings."""
    return re.sub(r"(?m)^\d+ warnings? generated\.$", "", case.get("log") or "").strip()


def test_every_kernel_is_simulated_and_clean(pixelgate, simulate):
    log = pixelgate.folder / "calls.log"
    trace = {"OPENCL_LAYERS": str(BUILD / "tests/drivers/trace.so"), "TRACE_LOG": str(log)}
    for plans, options in PLANS.items():
        cases = simulate(SPEC, *options, "--fail-on", "skip", **trace).expect(0).cases
        assert {case["id"]: findings(case) for case in cases if findings(case)} == {}, plans

    written = set()
    for path in SOURCE.glob("kernels/*/*.cl"):
        written.update(re.findall(r"__kernel\s+void\s+(\w+)", path.read_text()))
    assert written and set(re.findall(r"(?m)^launch (\w+)", log.read_text())) == written


@pytest.mark.parametrize(
    "flaw, status, finding",
    [
        ("none", "pass", r"\A\Z"),
        ("race", "pass", "Write-write data race"),
        ("overrun", "pass", "Invalid read of size 1"),
        ("argument", "error", "OpenCL runtime error detected"),
    ],
)
def test_a_flaw_is_seen(pixelgate, simulate, flaw, status, finding):
    spec = pixelgate.spec(operation="flawed_copy", size="32x8", guards=False, params={"flaw": flaw})
    case = simulate(spec, "--pack", PACKS / "flawed.so").case
    assert case["status"] == status
    assert re.search(finding, findings(case))
