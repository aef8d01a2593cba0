"""Wrong output is found, and its pattern is named."""

import struct

import pytest
from faults import HEIGHT, LOAD, NO_FAULT, PLAIN_COPY, ROW_BYTES, STORE, WIDTH
from faults import Fault, rewrite, run_with_control

LAST_BYTE = HEIGHT * ROW_BYTES - 1
INPUT_POISON = 0x58
PLAIN_BLUR = {"operation": "gaussian_blur", "channels": 1}
ONE_LEVEL = {"abs": 1, "bias": 0.25}
OUTPUT_OFFSET, OUTPUT_PITCH = 4, 5  # among a plain kernel's arguments

# Spares these tests the two further workers that ask whether the optimiser is to blame.
UNOPTIMISED = {"build_options": "-cl-opt-disable"}


def failure_of(pixelgate, fault, **keys):
    case = run_with_control(pixelgate, fault, **UNOPTIMISED, **keys).expect(1).case
    assert case["status"] == "wrong" and case["speed"] is None
    return case["failure"]


def place(element):
    return element["x"], element["y"], element["channel"]


def test_output_not_written(pixelgate):
    failure = failure_of(pixelgate, Fault(pixelgate, "skip"))
    assert failure["pattern"] == "unwritten"
    assert failure["count"] > 0.99 * failure["elements"]


def test_output_partly_written(pixelgate):
    failure = failure_of(pixelgate, Fault(pixelgate, "half"))
    assert failure["pattern"] == "unwritten"
    assert place(failure["first"]) == (0, 32, 0)


@pytest.mark.parametrize("first, iterations", [(2, 0), (7, 10)])
def test_output_not_written_from_a_later_launch_on(pixelgate, first, iterations):
    failure = failure_of(pixelgate, Fault(pixelgate, "skip", first=first), iterations=iterations)
    assert (failure["pattern"], failure["run"]) == ("unwritten", "last, round 1")


@pytest.mark.parametrize(
    "byte, count, pattern, first",
    [
        (LAST_BYTE, 1, "corner", (WIDTH - 1, HEIGHT - 1, 2)),
        (ROW_BYTES - 1, HEIGHT, "tail", (WIDTH - 1, 0, 2)),
        (32 * 3, HEIGHT, "stripe", (32, 0, 0)),
    ],
    ids=["corner", "last column", "seam"],
)
def test_one_level_in_one_place(pixelgate, byte, count, pattern, first):
    fault = Fault(pixelgate, "flip", value=byte, count=count, stride=ROW_BYTES)
    failure = failure_of(pixelgate, fault)
    assert (failure["pattern"], failure["count"]) == (pattern, count)
    assert place(failure["first"]) == first
    assert abs(failure["worst"]["actual"] - failure["worst"]["expected"]) == 1


def test_pitch_ignored(pixelgate):
    fault = Fault(pixelgate, "argument", index=OUTPUT_PITCH, value=ROW_BYTES)
    assert "ignored pitch" in failure_of(pixelgate, fault, row_padding=5)["message"]


def test_offset_ignored(pixelgate):
    fault = Fault(pixelgate, "argument", index=OUTPUT_OFFSET, value=0)
    assert "wrong offset" in failure_of(pixelgate, fault, offset=7)["message"]


def test_channels_swapped(pixelgate):
    failure = failure_of(pixelgate, rewrite(pixelgate, LOAD, "[x * CHANNELS + 2 - channel];"))
    assert failure["pattern"] == "channel"
    assert "2, 1, 0" in failure["message"]


def test_value_wraps(pixelgate):
    fault = rewrite(pixelgate, "= TO_ELEMENT(sum, columns_shift);", "= sum >> columns_shift;")
    params = {"to": "200%", "filter": "lanczos3"}
    worst = failure_of(pixelgate, fault, operation="resize", params=params)["worst"]
    assert worst["expected"] in (0, 255) and abs(worst["actual"] - worst["expected"]) > 200


def test_index_overflows(pixelgate):
    fault = rewrite(pixelgate, LOAD, "[(uchar)(x * CHANNELS + channel)];")
    assert place(failure_of(pixelgate, fault)["first"]) == (256 // 3, 0, 256 % 3)


def test_one_nan(pixelgate):
    fault = Fault(pixelgate, "saturate", value=4 * (WIDTH + 9), count=4)
    failure = failure_of(pixelgate, fault, **PLAIN_BLUR, type="f32")
    assert (failure["pattern"], failure["count"], place(failure["first"])) == ("nan", 1, (9, 1, 0))


@pytest.mark.parametrize("tolerance", [None, ONE_LEVEL], ids=["exact", "within one level"])
@pytest.mark.parametrize(
    "find, replace",
    [
        (STORE, "[x] = add_sat(pixel[0], (element)1);"),
        ("return FINISH_ALONG(sum);", "return sum >> (WEIGHT_BITS + MIDDLE_BITS);"),
    ],
    ids=["plus one", "truncation"],
)
def test_bias(pixelgate, find, replace, tolerance):
    fault = rewrite(pixelgate, find, replace)
    assert failure_of(pixelgate, fault, **PLAIN_BLUR, tolerance=tolerance)["pattern"] == "bias"


def saved_output(pixelgate, env, **keys):
    spec = pixelgate.spec(**{**PLAIN_COPY, **PLAIN_BLUR, **UNOPTIMISED, **keys})
    case = pixelgate("run", spec, "--save-images", env=env).expect(0).case
    assert case["status"] == "pass"
    return (pixelgate.folder / "pixelgate-out" / case["output"]).read_bytes()


def test_fused_and_unfused_sums_both_pass(pixelgate):
    find = "sum += (SUM)weights[abs(k)] * load_element(PASS(input), x, row, channel);"
    factors = "weights[abs(k)]", "load_element(PASS(input), x, row, channel)"
    fused = rewrite(pixelgate, find, "sum = fma({}, {}, sum);".format(*factors))
    apart = rewrite(pixelgate, find, "volatile SUM term = {} * {}; sum += term;".format(*factors))
    outputs = {saved_output(pixelgate, fault.env, type="f32") for fault in (fused, apart)}
    assert fused.fired and apart.fired and len(outputs) == 2


def test_flushed_denormals_pass(pixelgate):
    values = [1e-39] * 512 + [0.5] * 512
    (pixelgate.folder / "tiny.pfm").write_bytes(b"Pf\n32 32\n-1\n" + struct.pack("<1024f", *values))
    fault = rewrite(pixelgate, STORE, "[x] = fabs(pixel[0]) < FLT_MIN ? 0 : pixel[0];")
    outputs = {
        saved_output(pixelgate, env, input="tiny.pfm", size=None) for env in (NO_FAULT, fault.env)
    }
    assert fault.fired and len(outputs) == 2


@pytest.mark.parametrize("launches, run", [({"last": 1}, "first"), ({"first": 2}, "last")])
def test_wrong_only_on_the_first_run_or_only_later(pixelgate, launches, run):
    assert failure_of(pixelgate, Fault(pixelgate, "flip", **launches))["run"] == f"{run}, round 1"


@pytest.mark.parametrize(
    "byte, padding, side",
    [(-1, 0, "before"), (LAST_BYTE + 1, 0, "after"), (ROW_BYTES, 5, "between rows")],
)
def test_write_outside_the_rows(pixelgate, byte, padding, side):
    failure = failure_of(pixelgate, Fault(pixelgate, "flip", value=byte), row_padding=padding)
    assert (failure["pattern"], failure["side"], failure["count"]) == ("guard", side, 1)


def test_write_outside_the_rows_only_while_timed(pixelgate):
    fault = Fault(pixelgate, "flip", value=-1, first=3, last=3)
    failure = failure_of(pixelgate, fault, iterations=5)
    assert (failure["side"], failure["run"]) == ("before", "timed, round 1")


def test_write_into_the_input(pixelgate):
    failure = failure_of(pixelgate, Fault(pixelgate, "flip", input=1, value=ROW_BYTES + 4))
    assert (failure["pattern"], place(failure["first"])) == ("input", (1, 1, 1))


def test_read_past_the_end_brings_poison(pixelgate):
    at_the_end = f"x == {WIDTH - 1} && y == {HEIGHT - 1}"
    fault = rewrite(pixelgate, LOAD, f"[x * CHANNELS + channel + 3 * ({at_the_end})];")
    first = failure_of(pixelgate, fault)["first"]
    assert (place(first), first["actual"]) == ((WIDTH - 1, HEIGHT - 1, 0), INPUT_POISON)


@pytest.mark.parametrize(
    "find, replace, words",
    [
        (LOAD, "[x * CHANNELS + channel + 1];", "1 byte after the last row of an input"),
        (STORE, "[x * OUTPUT_CHANNELS + channel - 1] = 0;",
         "1 byte before the first row of the output"),
    ],
    ids=["read after", "write before"],
)
def test_access_beyond_a_frame_crashes_and_names_the_side(pixelgate, find, replace, words):
    keys = {"size": "64x64", "memory": "host_ptr", "guards": False}  # three pages, exactly
    fault = rewrite(pixelgate, find, replace)
    case = run_with_control(pixelgate, fault, **UNOPTIMISED, **keys).expect(3).case
    assert (case["status"], case["step"]) == ("crash", "launch")
    assert words in case["reason"]


@pytest.mark.parametrize("memory", ["copy", "pinned"])
def test_stale_read(pixelgate, memory):
    assert failure_of(pixelgate, Fault(pixelgate, "stale"), memory=memory)["pattern"] == "stale"


def test_read_that_is_stale_only_later(pixelgate):
    failure = failure_of(pixelgate, Fault(pixelgate, "stale", first=4))
    assert (failure["pattern"], failure["run"]) == ("stale", "last, round 1")


def test_stale_map(pixelgate):
    failure = failure_of(pixelgate, Fault(pixelgate, "stale"), memory="mapped")
    assert failure["count"] > 0.99 * failure["elements"]
