"""A spec's own kernel: what it is given, and how it is checked."""

import subprocess

import pytest

from conftest import SOURCE
from faults import Fault
from own_kernel import ARGS, BLUR, KERNEL, own_spec
from repro_test import Reproducer

SEPARABLE = """
kernel void down(global const uchar *in, global float *middle, constant float *taps, int2 size) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; k++)
        sum += taps[k + RADIUS] * in[clamp(y + k, 0, size.y - 1) * size.x + x];
    middle[y * size.x + x] = sum;
}

kernel void along(global const float *middle, global PIXEL *out, constant float *taps,
                  local float *tile, ushort width, float gain) {
    int x = get_global_id(0), y = get_global_id(1), first = x - get_local_id(0) - RADIUS;
    for (int i = get_local_id(0); i < get_local_size(0) + 2 * RADIUS; i += get_local_size(0))
        tile[i] = middle[y * width + clamp(first + i, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += taps[k] * tile[get_local_id(0) + k];
    if (x < width)
        out[y * width + x] = convert_uchar_sat_rte(sum * gain);
}
"""

SEPARABLE_SPEC = """
operation: gaussian_blur
size: 97x61
channels: 1
params: {ksize: 3, sigma: 1}
backends: opencl
iterations: 0
kernel:
  source: separable.cl
  defines: {RADIUS: ksize / 2, PIXEL: uchar}
  tables: {taps: {float: [0.274069, 0.451863, 0.274069]}}
  scratch: {middle: width * height * 4}
  passes:
    - {entry: down, args: [input, middle, taps, [width, height]]}
    - entry: along
      args: [middle, output, taps, {local: (local_width + ksize - 1) * 4}, width, {float: 1}]
      local_size: 16
"""

DIFFERENCE_PACK = """
#include <pixelgate/pack.h>
static void rows(const pxg_call *call, int32_t first, int32_t end) {
    for (int32_t y = first; y < end; y++) {
        const float *a = pxg_image_row(&call->inputs[0], y);
        const float *b = pxg_image_row(&call->inputs[1], y);
        for (int32_t x = 0; x < call->output.shape.width; x++)
            ((float *)pxg_image_row(&call->output, y))[x] = (a[x] - b[x]) / 1e6;
    }
}
static pxg_status reference(const pxg_problem *problem, pxg_cpu_code *code, pxg_error *error) {
    code->rows = rows;
    return PXG_OK;
}
static const pxg_operation operation = {"difference", "", .input_count = 2, .reference = reference,
    .types = PXG_BIT(PXG_F32), .channels = PXG_BIT(1), .usual_type = PXG_F32, .usual_channels = 1};
const pxg_pack pxg_pack_exported = {PXG_PACK_VERSION, (const pxg_operation *[]){&operation, 0}};
"""

INVERT = """
kernel void k(global const uchar *in, global uchar *out) {
    out[get_global_id(0)] = 255 - in[2 * get_global_id(0)];
}
"""


def run(pixelgate, code, source=BLUR, **keys):
    return pixelgate("run", own_spec(pixelgate, source, **keys)).expect(code)


def entry_k(*args, **keys):
    return {**KERNEL, "entry": "k", "args": list(args), **keys}


def test_other_backends_run_the_operations_own_code_beside_it(pixelgate):
    cases = run(pixelgate, 1, BLUR.replace("sum + 0.5f", "sum + 2.5f"), backends=None).cases
    statuses = {case["backend"]: case["status"] for case in cases}
    assert statuses == {"reference": "pass", "openmp": "pass", "opencl": "wrong"}


def test_a_kernel_that_no_device_ran_fails_the_run(pixelgate):
    spec = own_spec(pixelgate, backends=None)
    none = {"OCL_ICD_VENDORS": str(pixelgate.folder / "tmp")}
    assert '"opencl" was named' in str(pixelgate("run", spec, env=none).expect(3).results["errors"])
    pixelgate("run", spec, "--backend", "openmp", env=none).expect(0)


def test_truncation_is_within_one_level_but_biased(pixelgate):
    truncating = BLUR.replace("sum + 0.5f", "sum")
    assert run(pixelgate, 1, truncating).case["failure"]["pattern"] == "bias"
    run(pixelgate, 0, truncating, tolerance={"abs": 1})


def test_a_large_enlargement_is_not_checked_for_bias(pixelgate):
    source = """kernel void k(global const uchar *in, global uchar *out) {
        out[get_global_id(0)] = in[0] + (in[0] < 255 ? 1 : -1);
    }"""
    keys = {"operation": "resize", "size": "1x1", "channels": 1, "params": {"to": "9000x1"}}
    run(pixelgate, 0, source, kernel=entry_k("input", "output"), **keys)


def test_passes_share_defines_tables_and_scratch(pixelgate):
    pixelgate.write("separable.cl", SEPARABLE)
    case = pixelgate("run", pixelgate.write("spec.yaml", SEPARABLE_SPEC)).expect(0).case
    Reproducer(pixelgate, case).run(0)
    pixelgate("run", pixelgate.write("spec.yaml", SEPARABLE_SPEC.replace("0.45", "0.47"))).expect(1)


def test_a_packs_operation_with_two_inputs_and_tiny_floats(pixelgate):
    pixelgate.write("pack.c", DIFFERENCE_PACK)
    command = ["cc", "-shared", "-fPIC", f"-I{SOURCE}/kernels/include", "pack.c", "-o", "pack.so"]
    subprocess.run(command, cwd=pixelgate.folder, check=True)
    source = """kernel void k(global float *a, global float *b, global float *out, float scale) {
        out[get_global_id(0)] = a[get_global_id(0)] * scale - b[get_global_id(0)] * scale;
    }"""
    for scale, code in (1e-6, 0), (1.001e-6, 1):
        kernel = entry_k("input", "input2", "output", scale, global_size="width * height")
        spec = own_spec(pixelgate, source, operation="difference", params=None, kernel=kernel)
        pixelgate("run", spec, "--pack", "pack.so").expect(code)


def test_pitch_and_offset(pixelgate):
    source = """kernel void k(global const ushort *in, global char *out, int pitch, uint start,
                              long pitch_bytes, int start_bytes) {
        int x = get_global_id(0), y = get_global_id(1);
        ((global ushort *)(out + start_bytes + y * pitch_bytes))[x] = in[start + y * pitch + x];
    }"""
    layout = ["pitch", "offset", "output_pitch_bytes", "output_offset_bytes"]
    kernel = entry_k("input", "output", *layout, global_size="width * channels x height")
    keys = {"operation": "copy", "params": None, "type": "u16", "row_padding": 5, "offset": 3}
    run(pixelgate, 0, source, kernel=kernel, **keys)
    assert "the kernel is not told" in run(pixelgate, 2, row_padding=5).stderr


def test_images(pixelgate):
    source = """kernel void k(read_only image2d_t in, write_only image2d_t out) {
        int2 at = {get_global_id(0), get_global_id(1)};
        write_imageui(out, at, read_imageui(in, at));
    }"""
    keys = {"operation": "copy", "params": None, "channels": 4, "kernel": entry_k(*ARGS[:2])}
    run(pixelgate, 0, source, memory="image", **keys)
    assert "`memory: image`" in run(pixelgate, 3, source, **keys).case["reason"]


def test_a_stated_group_rounds_the_grid_up(pixelgate):
    assert run(pixelgate, 1, local_size="1x2").case["status"] == "wrong"
    checked = BLUR.replace("for (int c", "if (x < width && y < height) for (int c")
    required = "__attribute__((reqd_work_group_size(8, 8, 1))) void"
    run(pixelgate, 0, checked.replace("void", required))
    reason = run(pixelgate, 3, checked.replace("void", required), local_size=4).case["reason"]
    assert "local_size is 4x1, but the reqd_work_group_size of blur is 8x8" in reason


def test_a_kernel_with_a_low_group_limit_gets_a_smaller_group(pixelgate):
    limit = Fault(pixelgate, "kernel_limit", value=16)
    pixelgate("run", own_spec(pixelgate), env=limit.env).expect(0)
    assert limit.fired


def test_a_golden_image_needs_no_operation(pixelgate):
    pixelgate.write("in.pgm", "P2 4 1 255 10 20 30 40\n")
    pixelgate.write("out.pgm", "P2 2 1 255 245 225\n")
    keys = {"operation": None, "params": None, "size": None, "backends": None, "input": "in.pgm"}
    keys.update(golden="out.pgm", kernel=entry_k("input", "output"), iterations=2, rounds=2)
    spec = own_spec(pixelgate, INVERT, **keys, threshold="10000%")
    assert pixelgate("record", spec).expect(0).case["backend"] == "opencl"
    assert pixelgate("run", spec).expect(0).case["speed"]["method"] == "replay"
    paired = pixelgate("compare", spec, "--new-env", "A=1").expect(0)
    assert paired.case["speed"]["method"] == "paired"
    pixelgate.write("out.pgm", "P2 2 1 255 245 226\n")
    assert "workload has changed" in pixelgate("run", spec).expect(0).case["speed"]["note"]
    pixelgate.write("out.pgm", "P2 2 1 255 245 227\n")
    assert "expected 227, got 225" in pixelgate("run", spec).expect(1).case["reason"]


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"entry": "blurr"}, 'no kernel "blurr"; its kernels are: blur'),
        ({"args": ARGS[:4]}, "args has 4 items, but blur takes 5: global const uchar* in, "),
        ({"args": ["input", "width", "output", *ARGS[3:]]}, "2 of blur, `global uchar* out`"),
        ({"args": [*ARGS[:4], "sigma"]}, "`int channels`: the real number 1 does not fit"),
        ({"args": [*ARGS[:4], {"long": 3}]}, "`int channels`: the types differ"),
        ({"args": ["output", "input", *ARGS[2:]]}, "are input and output in the kernel's order?"),
    ],
)
def test_arguments_that_do_not_fit(pixelgate, change, cause):
    case = run(pixelgate, 3, kernel={**KERNEL, **change}).case
    assert case["status"] == "error" and cause in case["reason"]


def test_build_errors_point_at_the_users_files(pixelgate):
    pixelgate.write("inc/long.h", "\n" * 50)
    pixelgate.write("inc/bad.h", '#if 0\n#include "long.h"\n#endif\nconstant int a = first;\n')
    source = '#include "inc/bad.h"\nconstant int b = second;\n'
    printed = run(pixelgate, 3, source, kernel={**KERNEL, "defines": {"A": 1}}).stdout
    assert "inc/bad.h:4:" in printed and "blur.cl:2:" in printed
    printed = run(pixelgate, 3, '#if 1\n#include "none.h"\n#endif\n' + BLUR).stdout
    assert "blur.cl:2:" in printed and "cannot find none.h" in printed


def test_headers_as_projects_have_them(pixelgate):
    pixelgate.write("my lib/once.h", '#pragma once\n#include "a.h"\nconstant int once = 1;\n')
    for name, other in ("a", "b"), ("b", "a"):
        body = f'#include "{other}.h"\n#include "once.h"\nconstant int {name} = 1;\n'
        pixelgate.write(f"my lib/{name}.h", f"#ifndef {name}_H\n#define {name}_H\n{body}#endif")
    head = "#ifndef __OPENCL_VERSION__\n#include <stdint.h>\n#include <once.h>\n#endif\n"
    head += "#include <b.h>\n#include <once.h>\nint use(void) { return a + b + once; } // Größe\n"
    spec = own_spec(pixelgate, build_options='-I "my lib"')
    saved = b"\xef\xbb\xbf" + (head + BLUR).replace("\n", "\r\n").encode("latin-1")
    (pixelgate.folder / "blur.cl").write_bytes(saved)
    pixelgate("run", spec).expect(0)


@pytest.mark.parametrize("keys", [{}, {"tolerance": {"abs": 0}}])
def test_a_constant_cannot_pass_where_noise_erodes_to_black(pixelgate, keys):
    zero = BLUR.replace("convert_uchar_sat(sum + 0.5f)", "0")
    spec = own_spec(pixelgate, zero, operation="erode", params={"ksize": [63, 3]}, channels=1,
                    size="96x96", **keys)
    flat, varied = pixelgate("run", spec).expect(1).cases
    assert flat["status"] == "skip" and "constant" in flat["reason"]
    assert varied["status"] == "wrong"


def test_a_kernel_that_no_named_backend_would_run_is_refused(pixelgate):
    spec = own_spec(pixelgate, backends=["reference", "openmp"])
    assert "`kernel` runs only on opencl" in pixelgate("check", spec).expect(2).stderr
