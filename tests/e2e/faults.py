"""Sets up the fault layer. tests/fixtures/faults/layer.h lists the faults and their settings.

    fault = Fault(pixelgate, "crash", at="clCreateKernel", first=3, last=3)  # the third case
    pixelgate("run", spec, env=fault.env)
    assert fault.fired
"""

import itertools

from conftest import BUILD

LAYER = BUILD / "tests/faults/layer.so"
NO_FAULT = {"OPENCL_LAYERS": str(LAYER)}

# The cheapest program to build: pixelgate.spec(**PLAIN_COPY).
PLAIN_COPY = {"operation": "copy", "variant": "plain", "channels": 3, "backends": ["opencl"]}
STORE = "[x * OUTPUT_CHANNELS + channel] = pixel[channel];"  # where every plain kernel stores
LOAD = "[x * CHANNELS + channel];"  # and where it loads
LAUNCH = "clEnqueueNDRangeKernel"
WIDTH, HEIGHT, ROW_BYTES = 97, 61, 97 * 3  # of pixelgate.spec(**PLAIN_COPY)

_numbers = itertools.count()


class Fault:
    """Occasions are counted over all processes, or with `per_worker` afresh in each."""

    def __init__(self, workspace, name, per_worker=False, **settings):
        self.log = workspace.folder / f"fault-{next(_numbers)}.log"
        self.env = {"OPENCL_LAYERS": str(LAYER), "FAULT": name, "FAULT_LOG": str(self.log)}
        self.env.update({f"FAULT_{key.upper()}": str(value) for key, value in settings.items()})
        if not per_worker:
            self.env["FAULT_COUNTER"] = str(self.log.with_suffix(".count"))

    @property
    def lines(self):
        return self.log.read_text().splitlines() if self.log.exists() else []

    @property
    def fired(self):
        """How often it struck."""
        return sum(line.startswith(self.env["FAULT"]) for line in self.lines)

    @property
    def children(self):
        return [int(line.split()[1]) for line in self.lines if line.startswith("child")]


def one_wrong_element(workspace, byte=100):
    """After every launch, that byte of the output is off by one."""
    return Fault(workspace, "flip", value=byte)


def miscompile(workspace):
    """A plain kernel gets column 5 wrong, unless it is built with -cl-opt-disable."""
    wrong = "[x * OUTPUT_CHANNELS + channel] = pixel[channel] + (x == 5);"
    return Fault(workspace, "miscompile", find=STORE, replace=wrong)


def run_with_control(workspace, fault, *options, **keys):
    """Runs a plain copy, changed by `keys`: first without the fault, which must pass, then with."""
    spec = workspace.spec(**{**PLAIN_COPY, **keys})
    control = workspace("run", spec, *options, env=NO_FAULT).expect(0)
    assert {case["status"] for case in control.cases} == {"pass"}
    outcome = workspace("run", spec, *options, env=fault.env)
    assert fault.fired, outcome.stdout + outcome.stderr
    return outcome


def rewrite(workspace, find, replace):
    return Fault(workspace, "rewrite", find=find, replace=replace)
