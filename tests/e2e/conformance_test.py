"""The shipped specs: all are valid, and the conformance suite keeps up with the operations."""

import re

import pytest
from conftest import SOURCE, needs_opencl

SPECS = SOURCE / "specs"
SUITE = SPECS / "conformance"


@pytest.mark.parametrize("spec", sorted(SPECS.rglob("*.yaml")), ids=lambda path: path.name)
def test_a_shipped_spec_is_valid(pixelgate, spec):
    pixelgate("check", spec).expect(0)


def test_openmp_conforms(pixelgate):
    cases = pixelgate("run", SUITE, "--backend", "openmp").expect(0).cases
    skipped = [case["id"] for case in cases if case["status"] != "pass"]
    assert [name for name in skipped if not re.search("/isa=(avx2|avx512|neon)/", name)] == []


@pytest.mark.parametrize("backend", ["openmp", pytest.param("opencl", marks=needs_opencl)])
def test_every_operation_has_cases_of_its_own(pixelgate, backend):
    operations = re.findall(r"(?m)^(\w+)", pixelgate("operations").expect(0).stdout)
    assert "copy" in operations
    for operation in operations:
        spec = SUITE / f"{operation}.yaml"
        assert spec.exists(), f"{operation} has no conformance cases"
        listed = pixelgate("list", "--long", spec, "--backend", backend).expect(0).stdout
        kinds = {tuple(line.split("\t")[1:]) for line in listed.splitlines()}
        assert kinds == {(backend, operation, "check")}


@pytest.mark.parametrize("path", sorted(SUITE.glob("expected/*.csv")), ids=lambda path: path.name)
@needs_opencl
def test_expectations_name_cases_of_the_suite(pixelgate, path):
    """A run ignores a name that it does not have, so a stale line would go unnoticed."""

    def workloads(lines):
        return {line.rpartition("/")[0] for line in lines if not line.startswith("#")}

    listed = pixelgate("list", SUITE, "--backend", "opencl").expect(0).stdout
    named = workloads(path.read_text().splitlines())
    assert named and named <= workloads(listed.splitlines())
    pixelgate("run", pixelgate.spec(backends=["openmp"]), "--expect", path).expect(0)
