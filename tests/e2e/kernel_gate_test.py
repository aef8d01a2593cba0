"""Replay of a spec's own kernel. Slowdowns are hundreds of times a call."""

import json
import time

from own_kernel import ARGS, BLUR, KERNEL, own_spec

SPEC = """\
operation: gaussian_blur
size: 97x61
params: {sigma: 1}
backends: opencl
iterations: 3
gate: kernel
threshold: 500%
kernel: {source: blur.cl, entry: blur, args: [input, output, width, height, channels]}
"""

WORKING = '#include "work.h"\n' + BLUR.replace("for (int c", "work(); for (int c")
IDLE = "void work(void) {}\n"
BUSY = "void work(void) { for (volatile int i = 0; i < 20000; i++) {} }\n"
TIMED = {"warmup": 0, "iterations": 1, "gate": "kernel", "threshold": "500%"}


def verdict(outcome):
    return outcome.case["speed"]["verdict"], outcome.case["speed"]["method"]


def stored_files(pixelgate):
    return list(pixelgate.baseline_path.parent.glob("code/*"))


def test_an_existing_file_is_verified_and_gated_in_ten_lines(pixelgate):
    assert len(SPEC.splitlines()) <= 10
    spec = pixelgate.write("spec.yaml", SPEC)
    pixelgate.write("blur.cl", BLUR)
    pixelgate("record", spec).expect(0)
    assert pixelgate("run", spec).expect(0).case["speed"]["phases"]["kernel"]["log_ratios"]
    pixelgate.write("blur.cl", BLUR.replace("width - 1", "width - 2"))
    assert "last 2 columns" in pixelgate("run", spec).expect(1).case["reason"]
    pixelgate.write("blur.cl", WORKING.replace('#include "work.h"', BUSY))
    assert verdict(pixelgate("run", spec).expect(4)) == ("slower", "replay")


def test_an_edit_of_an_included_file_alone_is_seen(pixelgate):
    folder = pixelgate.write("lib/work.h", IDLE).parent
    kernel = {**KERNEL, "source": str(pixelgate.folder / "blur.cl")}
    spec = own_spec(pixelgate, WORKING, **TIMED, kernel=kernel, build_options=f"-I{folder}")
    pixelgate("record", spec).expect(0)
    (stored,) = stored_files(pixelgate)
    assert str(pixelgate.folder) not in stored.read_text() + pixelgate.baseline_path.read_text()
    pixelgate.write("lib/work.h", BUSY)
    assert verdict(pixelgate("run", spec).expect(4)) == ("slower", "replay")


def test_replay_has_the_old_arguments_and_sizes(pixelgate):
    pixelgate.write("work.h", "void work(void) { for (volatile int i = 0; i < WORK; i++) {} }")
    old = {**KERNEL, "defines": {"WORK": "width * 200"}}
    pixelgate("record", own_spec(pixelgate, WORKING, **TIMED, kernel=old)).expect(0)
    source = BLUR.replace(", int channels", "").replace("channels", "3").replace("blur", "k")
    source = source.replace("id(0)", "id(0) % width").replace("id(1)", "id(0) / width")
    new = {**KERNEL, "entry": "k", "args": ARGS[:4], "global_size": "width * height"}
    spec = own_spec(pixelgate, source, **TIMED, kernel=new)
    assert verdict(pixelgate("run", spec).expect(0)) == ("faster", "replay")


def test_the_operations_own_kernel_is_judged_against_a_specs_and_back(pixelgate):
    pixelgate.write("work.h", BUSY)
    pixelgate("record", own_spec(pixelgate, **TIMED, kernel=None)).expect(0)
    spec = own_spec(pixelgate, WORKING, **TIMED)
    assert verdict(pixelgate("run", spec).expect(4)) == ("slower", "replay")
    pixelgate("record", spec).expect(0)
    spec = own_spec(pixelgate, **TIMED, kernel=None)
    assert verdict(pixelgate("run", spec).expect(0)) == ("faster", "replay")


def test_a_damaged_kernel_in_the_baseline_is_not_replayed(pixelgate):
    spec = own_spec(pixelgate, **TIMED, rounds=2)
    pixelgate("record", spec).expect(0)
    (stored,) = stored_files(pixelgate)
    stored.write_text(stored.read_text() + "\n")
    assert "does not match its hash" in pixelgate("run", spec).case["speed"]["note"]
    pixelgate("record", spec).expect(0)
    baseline = pixelgate.baseline
    (entry,) = baseline["cases"].values()
    del entry["launch"]["kernel"]["entry"]
    pixelgate.baseline_path.write_text(json.dumps(baseline))
    assert "the kernel has no entry" in pixelgate("run", spec).case["speed"]["note"]


def test_an_edit_during_a_run_is_neither_measured_nor_stored(pixelgate):
    pixelgate.write("work.h", IDLE)
    process = pixelgate.start("record", own_spec(pixelgate, WORKING, **TIMED))
    while process.poll() is None and not list(pixelgate.folder.glob("pixelgate-out/journal*")):
        time.sleep(0.005)
    pixelgate.write("work.h", "half an edit")
    pixelgate.finish(process).expect(0)
    (stored,) = stored_files(pixelgate)
    assert IDLE in stored.read_text()


def test_resume_refuses_an_edited_include(pixelgate):
    pixelgate.write("work.h", IDLE)
    spec = own_spec(pixelgate, WORKING)
    pixelgate("run", spec).expect(0)
    pixelgate("run", spec, "--resume").expect(0)
    pixelgate.write("work.h", BUSY)
    assert "kernel or input file" in pixelgate("run", spec, "--resume").expect(2).stderr


def test_the_build_can_be_gated(pixelgate):
    spec = own_spec(pixelgate, iterations=1, rounds=1, gate=["build"])
    assert pixelgate("run", spec).expect(0).case["build_cache"] == "empty"
