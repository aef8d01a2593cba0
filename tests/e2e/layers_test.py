"""Includes point one way, in the order of the table in docs/architecture.md."""

import os
import re

import pytest
from conftest import SOURCE

PAGE = (SOURCE / "docs/architecture.md").read_text()
LAYERS = re.findall(r"^\| `(kernels|backends|reports|runner/\w+)` \|", PAGE, re.MULTILINE)
SEARCHED = ["", "runner", "backends", "backends/include", "kernels", "kernels/include"]


def included_layers(source):
    for name in re.findall(r'^#include ["<](.+)[">]', source.read_text(), re.MULTILINE):
        for folder in [source.parent, *(SOURCE / root for root in SEARCHED)]:
            if (folder / name).is_file():
                path = os.path.relpath(folder / name, SOURCE)
                yield from (layer for layer in LAYERS if path.startswith(f"{layer}/"))
                break


def test_the_table_has_each_folder_once():
    stages = [f"runner/{path.name}" for path in (SOURCE / "runner").iterdir() if path.is_dir()]
    assert sorted(LAYERS) == sorted(["kernels", "backends", "reports", *stages])


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_includes_none_below_it(layer):
    sources = [path for path in (SOURCE / layer).rglob("*") if path.suffix in (".c", ".h", ".cpp")]
    uses = {(source, used) for source in sources for used in included_layers(source)}
    assert uses
    assert [use for use in uses if LAYERS.index(use[1]) > LAYERS.index(layer)] == []
