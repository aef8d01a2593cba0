"""In a sanitized build, a fault in a worker reaches the folder that every test is failed by."""

import pytest
from conftest import BUILD, SANITIZED

pytestmark = pytest.mark.skipif(not SANITIZED, reason="built without sanitizers")


@pytest.mark.parametrize("fault, words", [
    ("overrun", "heap-buffer-overflow"),
    ("overflow", "signed integer overflow"),
    ("leak", "detected memory leaks"),
])
def test_a_workers_fault_is_reported(pixelgate, sanitizer_reports, fault, words):
    spec = pixelgate.spec(backends="openmp")
    command = ("run", spec, "--pack", BUILD / "tests/fixtures/sanitizers/unsound.so")
    pixelgate(*command).expect(0)
    assert not list(sanitizer_reports.iterdir())

    pixelgate(*command, env={"UNSOUND": fault})
    reports = list(sanitizer_reports.iterdir())
    assert reports
    for report in reports:
        assert words in report.read_text()
        report.unlink()
