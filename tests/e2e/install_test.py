"""This build, installed and then moved, as its users see it."""

import base64
import json
import os
import re
import shutil
import subprocess
import tarfile
from xml.etree import ElementTree

import pytest
from cmake_user import UserProject
from conftest import BUILD, SOURCE

BLUR = "blur/1280x720x3-u8/ksize=3/sigma=0.8493/opencl.pocl.cpu.0"
SHARPEN = "sharpen/1280x720x3-u8/openmp"
PLUG_IN = """
#include <pixelgate/backend.h>

static pxg_status list(pxg_device *devices, size_t *count, pxg_error *error) {
    devices[0] = (pxg_device){.kind = "cpu"};
    *count = 1;
    return PXG_OK;
}

static pxg_status prepare(void *device, pxg_task *task, void **instance, pxg_error *error) {
    *instance = task;
    return PXG_OK;
}

static pxg_status run(void *instance, double calls, int64_t *event_ns, pxg_error *error) {
    const pxg_task *task = instance;
    pxg_image input = pxg_frame_image(&task->frames[0]);
    pxg_image output = pxg_frame_image(&task->frames[1]);
    memcpy(output.data, input.data, pxg_shape_bytes(input.shape));
    *event_ns = PXG_NO_EVENT_TIME;
    return PXG_OK;
}

static void release(void *instance) {}

const pxg_backend pxg_backend_exported = {.version = PXG_BACKEND_VERSION,
    .keys = (const char *const[]){NULL}, .list = list, .prepare = prepare, .run = run,
    .release = release};
"""


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    first = tmp_path_factory.mktemp("installation") / "first"
    # Naming the component spares the manifest of a real installation.
    output_of("cmake", "--install", BUILD, "--prefix", first, "--component", "Unspecified")
    return first.rename(first.with_name("moved here"))


@pytest.fixture
def project(pixelgate, prefix):
    project = UserProject(pixelgate, prefix / "share/pixelgate/examples/sharpen")
    project.environment["CMAKE_PREFIX_PATH"] = str(prefix)
    return project


def dashboard(project, *options, succeeds=True):
    """The measurements of each test, as they would be sent to CDash."""
    project.call("ctest", "-T", "Test", "--output-on-failure", *options, succeeds=succeeds)
    tag = (project.build / "Testing" / "TAG").read_text().split()[0]
    tests = ElementTree.parse(project.build / "Testing" / tag / "Test.xml").findall(".//Test[Name]")
    return {
        test.findtext("Name"): {"status": test.get("Status")}
        | {item.get("name"): item.findtext("Value") for item in test.iter("NamedMeasurement")}
        for test in tests
    }


def case_of(project, name):
    folder = project.build / "pixelgate-out" / "1" / name
    (case,) = json.loads((folder / "results.json").read_text())["cases"]
    return folder, case


def test_what_is_installed(prefix):
    for folder, place in [("specs", "share/pixelgate/specs"), ("docs", "share/doc/pixelgate/docs")]:
        assert files_in(prefix / place) == files_in(SOURCE / folder)
    assert (prefix / "share/doc/pixelgate/LICENSE").exists()
    assert os.access(prefix / "share/pixelgate/examples/ci/nightly.sh", os.X_OK)
    assert "SHARDS" in output_of(prefix / "bin/pixelgate-sbatch", "--help")
    for file, arguments in [("man/man1/pixelgate.1", ["help", "man"]),
                            ("pixelgate/spec.schema.json", ["schema"])]:
        printed = output_of(prefix / "bin/pixelgate", *arguments)
        assert (prefix / "share" / file).read_text() == printed


def test_nothing_leads_back_to_the_build_or_the_sources(prefix):
    for path in (prefix / "lib/cmake/Pixelgate").iterdir():
        assert f"{BUILD}/" not in path.read_text() and f"{SOURCE}/" not in path.read_text()


def test_the_example_passes_and_then_shows_a_bug_in_either_kernel(project):
    project.configure()
    project.call("ninja")
    tests = dashboard(project, "-j2")
    assert {test["status"] for test in tests.values()} == {"passed"}
    assert {BLUR, SHARPEN, "sharpen/1280x720x3-u8/opencl.pocl.cpu.0"} <= set(tests)
    assert int(tests[SHARPEN]["kernel_ns"]) == case_of(project, SHARPEN)[1]["time_ns"]["kernel"]
    assert "TestImage" not in tests[SHARPEN]

    project.edit("border.h", "width - 1)", "width - 2)")
    project.edit("sharpen.cl", "convert_uchar_sat", "convert_uchar")
    project.call("ninja")
    tests = dashboard(project, "-L", "opencl", "-R", "1280x720", succeeds=False)
    assert len(tests) == 2
    for name, test in tests.items():
        folder, case = case_of(project, name)
        assert (test["status"], case["status"]) == ("failed", "wrong")
        for image, key in [("TestImage", "output"), ("ValidImage", "expected"),
                           ("DifferenceImage2", "difference")]:
            assert base64.b64decode(test[image]) == (folder / case[key]).read_bytes()


def test_recording_builds_the_pack_and_gives_cdash_a_ratio(project):
    project.edit("sharpen.yaml", "size: 1280x720", "size: 8x8\n    threshold: 100000%")
    project.configure()
    project.environment["PIXELGATE_RECORD_ARGS"] = "--backend openmp"
    project.call("ninja", "pixelgate-record")
    ((name, test),) = dashboard(project, "-R", "8x8.*openmp").items()
    assert float(test["ratio"]) == pytest.approx(case_of(project, name)[1]["speed"]["ratio"])
    assert test["method"] == "replay"


def test_a_plug_in_keeps_its_name_in_an_old_project_with_postfixes(project):
    (project.source / "mine.c").write_text(PLUG_IN)
    (project.source / "a.yaml").write_text(
        "{operation: [copy, gaussian_blur], name: a, size: 9x7, backends: [mine], iterations: 0}")
    project.write_lists("""
        set(CMAKE_DEBUG_POSTFIX d)
        find_package(Pixelgate REQUIRED)
        pixelgate_add_backend(mine SOURCES mine.c)
        enable_testing()
        pixelgate_discover_tests(SPECS a.yaml BACKENDS mine)
    """, version="3.10")
    project.configure("-GNinja Multi-Config")
    project.call("ninja", "-f", "build-Debug.ninja")
    tests = dashboard(project, "-C", "Debug", succeeds=False)
    assert {name: test["status"] for name, test in tests.items()} == {
        "a/9x7x3-u8/operation=copy/mine": "passed",
        "a/9x7x3-u8/operation=gaussian_blur/mine": "failed",
    }


def test_two_packs_embed_one_file_as_an_editor_saved_it(project):
    (project.source / "sharpen.cl").write_bytes("\ufeff// \u00e9\r\n// end".encode())
    project.write_lists("""
        find_package(Pixelgate REQUIRED)
        pixelgate_add_pack(one SOURCES sharpen.c OPENCL sharpen.cl)
        pixelgate_add_pack(two SOURCES sharpen.c OPENCL sharpen.cl)
    """)
    project.configure()
    assert " -O3 " in project.call("ninja", "-v")
    for pack in (project.build / "one.so", project.build / "two.so"):
        assert "// \u00e9\r\n// end\n\0".encode() in pack.read_bytes()
        assert "\ufeff//".encode() not in pack.read_bytes()
        assert "Build ID" in output_of("readelf", "-n", pack)


@pytest.mark.parametrize("languages, call, why", [
    ("C", "pixelgate_add_pack(a sharpen.c)", "expected a name, SOURCES"),
    ("C", "pixelgate_add_pack(a SOURCES sharpen.c OPENCL x/a.cl y/a.cl)", "the string a_cl"),
    ("NONE", "pixelgate_add_backend(a SOURCES sharpen.c)", "add C to the languages"),
    ("NONE", "find_package(Pixelgate 99 REQUIRED)", 'requested version "99"'),
])
def test_a_bad_call_is_refused(project, languages, call, why):
    project.write_lists(f"find_package(Pixelgate REQUIRED)\n{call}", languages=languages)
    assert why in " ".join(project.configure(succeeds=False).split())


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's tools")
def test_the_packages_hold_the_installation(prefix, tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (tarball,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {item.name.partition("/")[2] for item in archive if item.isfile()}
    assert packed == files_in(prefix)

    (deb,) = tmp_path.glob("*.deb")
    output_of("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert files_in(tmp_path / "root/usr") == files_in(prefix)
    depends = output_of("dpkg-deb", "--field", deb, "Depends")
    # Only the backends, which are loaded at run time, need the last two.
    for library in ("libjansson", "libyaml", "libgomp|libomp", "libopencl"):
        assert re.search(library, depends)
    assert not re.search("opencv|magick|vips|npp|cuda|stdc", depends)
    assert "opencl-icd" in output_of("dpkg-deb", "--field", deb, "Recommends")
