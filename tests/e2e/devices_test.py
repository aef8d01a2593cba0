"""`pixelgate devices`, and the same absences in a run's results."""

import pathlib
import shutil

import pytest

from conftest import BUILD

DRIVERS = BUILD / "tests/drivers"
POCL = "opencl.pocl.cpu.0"
POCL_LIBRARY = pathlib.Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()


@pytest.fixture
def machine(pixelgate):
    """A workspace whose vendor folder registers PoCL, after whatever a test adds."""
    pixelgate.move_home("reference.so", "openmp.so", "opencl.so")
    pixelgate.write("vendors/z-pocl.icd", POCL_LIBRARY + "\n")
    pixelgate.environment["OCL_ICD_VENDORS"] = str(pixelgate.folder / "vendors")
    return pixelgate


def add_driver(machine, behaviour, platform="Acme CL", device="Acme 1", name="acme"):
    library = shutil.copy(DRIVERS / "fake.so", machine.folder / f"lib{name}.so")
    machine.write(f"{library}.txt", f"{behaviour}\n{platform}\n{device}\n")
    machine.write(f"vendors/{name}.icd", f"{library}\n")


def add_card(machine, pci_id, pci_class="30000", driver="none"):
    uevent = f"DRIVER={driver}\nPCI_CLASS={pci_class}\nPCI_ID={pci_id}\n"
    machine.write("sysroot/sys/bus/pci/devices/0000:3b:00.0/uevent", uevent)


def rows(outcome, label):
    lines = (line.split(None, 1) for line in outcome.stdout.splitlines())
    return [text for first, text in lines if first == label]


def run(machine, selector="opencl:portable", **keys):
    spec = machine.spec(operation="copy", variant="plain", **keys)
    return machine("run", spec, "--backend", selector)


def only_absence(machine):
    """Both commands give it in the same words, and PoCL still works."""
    listed = machine("devices").expect(0)
    assert rows(listed, POCL)
    ran = run(machine).expect(0)
    assert ran.case["status"] == "pass"
    (absent,) = ran.results["absent"]
    assert rows(listed, "absent") == [f"{absent['what']}: {absent['reason']}"]
    return rows(listed, "absent")[0]


def test_sound_drivers_give_targets_and_nothing_else(machine):
    add_driver(machine, "sound")
    machine.write("vendors/again.icd", POCL_LIBRARY)
    listed = machine("devices").expect(0)
    labels = [line.split()[0] for line in listed.stdout.splitlines()]
    assert [label for label in labels if "opencl" in label] == ["opencl.acme.gpu.0", POCL]
    assert not {"absent", "broken", "note"} & set(labels)
    assert rows(listed, "opencl.acme.gpu.0") == ["Acme 1 (Acme CL, driver 1.0)"]


@pytest.mark.parametrize(
    "content, words",
    [
        ("libgone.so\n", ["libgone.so: cannot open", "install the driver"]),
        (f"{DRIVERS}/needy.so\n", ["bystander.so: cannot open", "LD_LIBRARY_PATH"]),
        (f"{DRIVERS}/bystander.so\n", ["bystander.so is no OpenCL driver"]),
        (f"{__file__}\n", ["does not load", "invalid ELF header"]),
        ("", ["names no library"]),
        (" \r\n", ["names no library"]),
    ],
    ids=["missing", "dependency", "other-library", "no-library", "empty", "blank"],
)
def test_an_icd_that_does_not_load(machine, content, words):
    machine.write("vendors/bad.icd", content)
    text = only_absence(machine)
    assert all(word in text for word in ["bad.icd", *words]), text


@pytest.mark.parametrize("form", ["{}\r\n", "\ufeff{}\n", " {} \n\n"])
def test_an_untidy_icd_works_and_is_pointed_out(machine, form):
    machine.write("vendors/z-pocl.icd", form.format(POCL_LIBRARY))
    listed = machine("devices").expect(0)
    assert rows(listed, POCL) and not rows(listed, "absent")
    assert "z-pocl.icd: a carriage return" in rows(listed, "note")[0]


@pytest.mark.parametrize(
    "behaviour, platform, name, words",
    [
        ("no_device", "rusticl", "mesa", "RUSTICL_ENABLE"),
        ("no_device", "Acme CL", "acme", 'the platform "Acme CL" has no device'),
        ("no_platform", "Acme CL", "acme", "loads but offers none"),
        ("no_platform", "NVIDIA CUDA", "nvidia-opencl", "nvidia-smi"),
    ],
)
def test_a_driver_without_devices(machine, behaviour, platform, name, words):
    add_driver(machine, behaviour, platform, name=name)
    assert words in only_absence(machine)


def test_no_driver_at_all(machine):
    (machine.folder / "vendors/z-pocl.icd").unlink()
    (text,) = rows(machine("devices").expect(0), "absent")
    assert "no driver is registered" in text


@pytest.mark.parametrize(
    "pci_id, pci_class, maker, cure",
    [
        ("10DE:2330", "30200", "NVIDIA", "nvidia.icd"),
        ("1002:744C", "30000", "AMD", "ROCm"),
        ("1002:74A1", "120000", "AMD", "ROCm"),
        ("8086:56A0", "30000", "Intel", "intel-opencl-icd"),
    ],
)
def test_a_gpu_without_a_driver(machine, pci_id, pci_class, maker, cure):
    add_card(machine, pci_id, pci_class)
    text = only_absence(machine)
    assert text.startswith(f"{maker} GPU at PCI 0000:3b:00.0: ") and cure in text


def test_a_container_shows_its_gpu_by_the_device_file(machine):
    machine.write("sysroot/dev/nvidiactl", "")
    assert not rows(machine("devices"), "absent")
    machine.write("sysroot/dev/nvidia3", "")
    assert only_absence(machine).startswith("NVIDIA GPU at /dev/nvidia3: ")


@pytest.mark.parametrize(
    "card",
    [
        ["1234:1111"],
        ["1A03:2000"],
        ["1002:515E"],
        ["8086:1521", "20000"],
        ["10DE:22A3", "68000"],
        ["10DE:2330", "30200", "vfio-pci"],
    ],
    ids=["qemu", "aspeed", "es1000", "network", "nvswitch", "passed-through"],
)
def test_other_cards_make_no_noise(machine, card):
    add_card(machine, *card)
    assert not rows(machine("devices").expect(0), "absent")


def test_a_gpu_that_any_driver_serves_is_not_absent(machine):
    add_card(machine, "1002:744C")
    add_driver(machine, "sound", "rusticl", "AMD Radeon RX 7900")
    assert not rows(machine("devices").expect(0), "absent")


def test_a_gpu_whose_driver_is_registered_is_explained_once(machine):
    add_card(machine, "10DE:2330")
    add_driver(machine, "no_platform", name="nvidia-opencl")
    assert "nvidia-smi" in only_absence(machine)


@pytest.mark.parametrize(
    "behaviour, status, words",
    [
        ("crash", "crash", "signal 11"),
        ("hang", "timeout", "no answer in 5 s"),
        ("fail", "error", "CL_OUT_OF_HOST_MEMORY"),
    ],
)
def test_a_broken_driver_leaves_the_others_listed(machine, behaviour, status, words):
    add_driver(machine, behaviour)
    listed = machine("devices", "--timeout", 5).expect(3)
    (text,) = rows(listed, "broken")
    assert "acme.icd" in text and words in text and rows(listed, POCL)
    broken, sound = run(machine, "opencl", timeout="5s").expect(3).cases
    assert (broken["status"], broken["step"], sound["target"]) == (status, "list", POCL)


def test_a_drivers_control_characters_are_spelt_out(machine):
    text = "A\x1b[2J\x07\u009bB"
    add_driver(machine, "sound", text, text)
    add_driver(machine, "no_device", text, name="empty")
    add_driver(machine, "crash", device=text, name="crash\x1b")
    machine.write("vendors/bad.icd", text)
    listed = machine("devices").expect(3)
    assert listed.stdout.count(r"A\x1b[2J\x07\x9bB") == 5
    for outcome in listed, run(machine), machine("list", "spec.yaml"):
        assert not set(outcome.stdout + outcome.stderr) & set("\x1b\x07\u009b")
