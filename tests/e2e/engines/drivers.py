"""Firefox and WebKit from the system. Run as a module, it says what is missing."""

import os
import shutil
import subprocess
import warnings
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.utils import free_port

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # It uses telnetlib.
    from marionette_driver.marionette import Marionette

# By Debian package, the names that its program goes by.
PROGRAMS = {
    "firefox-esr": ("firefox-esr", "firefox"),
    "webkit2gtk-driver": ("WebKitWebDriver",),
    "xvfb": ("Xvfb",),
}

# Marionette turns off updates and telemetry. With no DNS, the rest cannot find a host either.
FIREFOX_PREFERENCES = {
    "devtools.jsonview.enabled": False,  # Its viewer has an origin of its own.
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


def program(package):
    return next(filter(None, map(shutil.which, PROGRAMS[package])), None)


@contextmanager
def firefox(folder):
    driver = Marionette(
        bin=program("firefox-esr"),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=FIREFOX_PREFERENCES,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.get = driver.navigate  # Selenium's name for it. The rest that tests use is alike.
        yield driver
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    """Its MiniBrowser, which asks no host for anything of its own accord."""
    with _screen() as display:
        home = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
        service = webdriver.WebKitGTKService(
            program("webkit2gtk-driver"),  # Given a path, Selenium looks for no download.
            log_output=str(folder / "webkit.log"),
            env={"PATH": os.environ["PATH"], "DISPLAY": display, "HOME": str(folder), **home},
        )
        with webdriver.WebKitGTK(service=service) as driver:
            yield driver


@contextmanager
def _screen():
    command = [program("xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


if __name__ == "__main__":
    if missing := " ".join(package for package in PROGRAMS if not program(package)):
        raise SystemExit(f"System packages are missing. On Debian: apt-get install {missing}")
