"""Headless Chromium, for the tests and the scripts that open the HTML page."""

import os
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
]


def find(program: str) -> str:
    path = shutil.which(program)
    if not path:
        raise FileNotFoundError(f"no {program} on PATH; install chromium and chromium-driver")
    return path


def start() -> WebDriver:
    """A browser that logs its console and its requests. Use it in a `with`."""
    options = Options()
    options.binary_location = find("chromium")
    # Its sandbox refuses to start as root.
    options.arguments.extend(FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []))
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return WebDriver(options=options, service=Service(find("chromedriver")))


def set_screen(browser: WebDriver, width: int, height: int, scheme: str = "light") -> None:
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride",
        {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
    )
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia",
        {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
    )
