#!/usr/bin/python3
"""Makes docs/report.png: records a baseline, spoils two kernels, and shows the next run.

It needs pngquant, which makes the file a third of the size.
"""

import argparse
import pathlib
import shutil
import subprocess
import tempfile

import browser

SOURCE = pathlib.Path(__file__).resolve().parents[1]
WIDTH, HEIGHT = 1280, 1170
SPEC = """\
defaults: {{operation: gaussian_blur, channels: 3, backends: [opencl], gate: kernel}}
workloads:
  - name: my-blur
    size: 96x40
    input: gradient
    params: {{ksize: 3, sigma: 0.8493}}
    tolerance: {{abs: 1}}
    kernel: {{source: blur.cl, entry: blur, args: [input, output, width, height, channels]}}
  - {{name: blur, size: [549x412, 1280x720], backends: [openmp, opencl]}}
  - {{name: copy, operation: copy, size: 549x412, build_options: {build_options}}}
"""


def make_page(program: pathlib.Path, folder: pathlib.Path) -> pathlib.Path:
    for name in ("blur.cl", "border.h"):
        shutil.copy(SOURCE / "examples/sharpen" / name, folder)

    def pixelgate(command: str, build_options: str) -> None:
        (folder / "night.yaml").write_text(SPEC.format(build_options=build_options))
        subprocess.run(["pixelgate", command, "night.yaml"], executable=program, cwd=folder)

    pixelgate("record", "-cl-mad-enable")
    border = folder / "border.h"
    border.write_text(border.read_text().replace("clamp(x, 0, width - 1)", "max(x, 0) % width"))
    pixelgate("run", "-cl-opt-disable")
    return folder / "pixelgate-out/report.html"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default=SOURCE / "build/bin/pixelgate")
    program = parser.parse_args().program.resolve()
    with tempfile.TemporaryDirectory() as folder, browser.start() as chromium:
        page = make_page(program, pathlib.Path(folder))
        browser.set_screen(chromium, WIDTH, HEIGHT)
        chromium.get(page.as_uri())
        for later_failure in chromium.find_elements("css selector", ".failure + * > summary"):
            later_failure.click()
        chromium.execute_script("scrollTo(0, 0)")
        screenshot = chromium.get_screenshot_as_png()
    (SOURCE / "docs/report.png").write_bytes(
        subprocess.check_output(["pngquant", "--speed", "1", "-"], input=screenshot)
    )


if __name__ == "__main__":
    main()
