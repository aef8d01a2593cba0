"""Pixelgate within a user's build. A whole build is dear, so these read what would be run."""

import json
import shlex

import pytest
from cmake_user import UserProject
from conftest import SOURCE

HIDE_INSTALLATIONS = "-DCMAKE_DISABLE_FIND_PACKAGE_Pixelgate=ON"


@pytest.fixture
def project(pixelgate):
    return UserProject(pixelgate)


def flags_by_file(project):
    entries = json.loads((project.build / "compile_commands.json").read_text())
    return {entry["file"]: shlex.split(entry["command"]) for entry in entries}


def assert_builds_an_installation(commands, home):
    for file in ("bin/pixelgate", "lib/pixelgate/builtin.so", "lib/pixelgate/backends/openmp.so"):
        assert f"-o {home}/{file} " in commands


def test_the_example_fetches_it_and_stays_as_it_was(project):
    project.configure(HIDE_INSTALLATIONS, "-DPIXELGATE_GIT_URL=unused",
                      f"-DFETCHCONTENT_SOURCE_DIR_PIXELGATE={SOURCE}")
    cache = (project.build / "CMakeCache.txt").read_text()
    assert "\nCMAKE_BUILD_TYPE:STRING=\n" in cache and "\nCMAKE_C_FLAGS:STRING=\n" in cache
    assert "\nPNG_FOUND" not in cache and "\nCPACK_" not in cache
    assert "\nCMAKE_CXX_COMPILER" not in cache and "\nPIXELGATE_PEERS:BOOL=OFF" in cache

    commands = project.call("ninja", "-t", "commands", "all")
    assert_builds_an_installation(commands, "_deps/pixelgate-build")
    assert "tests/unit" not in commands
    assert [line for line in commands.splitlines() if " -c " in line and " -O3 " not in line] == []

    project.call("cmake", "--install", ".", "--prefix", "prefix")
    assert not (project.build / "prefix").exists()


def test_the_example_says_how_to_get_it(project):
    assert "-DPIXELGATE_GIT_URL=URL" in project.configure(HIDE_INSTALLATIONS, succeeds=False)


def test_flags_pass_neither_way_and_the_layout_holds(project):
    project.write_lists(f"""
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        set(CMAKE_C_FLAGS -ffast-math)
        set(CMAKE_DEBUG_POSTFIX d)
        set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_DEBUG programs)
        set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_DEBUG libraries)
        add_compile_options(-pedantic-errors)
        add_compile_definitions(MINE)
        add_subdirectory([[{SOURCE}]] pixelgate EXCLUDE_FROM_ALL)
        pixelgate_add_pack(sharpen SOURCES sharpen.c OPENCL sharpen.cl)
    """)
    project.configure("-GNinja Multi-Config", "-DCMAKE_CONFIGURATION_TYPES=Debug")
    assert_builds_an_installation(project.call("ninja", "-t", "commands", "all"), "pixelgate/Debug")
    assert (project.build / "pixelgate/Debug/share/pixelgate/specs/calibrate.yaml").exists()

    flags = flags_by_file(project)
    ours = flags[str(SOURCE / "runner/main.c")]
    theirs = flags[str(project.source / "sharpen.c")]
    assert ours.index("-ffast-math") < ours.index("-fno-fast-math") and "-O3" in ours
    assert not {"-pedantic-errors", "-DMINE"} & set(ours)
    assert {"-pedantic-errors", "-DMINE", "-ffast-math"} <= set(theirs)
    assert not {"-O3", "-w", "-fno-fast-math", "-D_GNU_SOURCE"} & set(theirs)
