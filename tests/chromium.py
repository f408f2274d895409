"""The Chromium that tests and benchmarks drive. `python -m tests.chromium` makes sure of one."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

SETTING = "SHORTLIST_CHROMIUM"
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

# Chromium asks other hosts for updates, the time and more, whatever page is open.
ARGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    # Each new window would draw two hidden pages for its address bar, at a second of CPU time.
    # This list replaces Playwright's own, from which all after the first line are kept.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch",
]


class NoChromium(Exception):
    pass


def find_chromium() -> str:
    """The one that the setting names, else one on PATH, else Playwright's own."""
    if setting := os.environ.get(SETTING):
        if found := shutil.which(setting):
            return found
        raise SystemExit(f"{SETTING} is {setting}, which is not a program.")
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    # In a thread, because the caller's may already be running Playwright.
    with ThreadPoolExecutor() as pool:
        if found := shutil.which(pool.submit(_playwrights_own).result()):
            return found
    raise NoChromium(f"No Chromium was found. Run `python -m tests.chromium`, or set {SETTING}.")


def _playwrights_own() -> str:
    with sync_playwright() as playwright:
        return playwright.chromium.executable_path


def _install() -> None:
    # Debian's package brings the libraries that it needs; Playwright's download does not.
    # Ubuntu has apt too, but no package of this name.
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update"], check=False)
        apt = ["apt-get", "install", "--yes", "--no-install-recommends", "chromium"]
        if subprocess.run(apt, check=False).returncode == 0:
            return
    download = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
    if subprocess.run(download, check=False).returncode != 0:
        raise SystemExit(f"Chromium could not be installed. Install it yourself, or set {SETTING}.")


if __name__ == "__main__":
    try:
        find_chromium()
    except NoChromium:
        _install()
    print(f"Chromium: {find_chromium()}")
