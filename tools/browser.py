"""Drives real JupyterLab in the Chromium on PATH, for tests, screenshots and benchmarks."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlparse

import nbformat
from nbformat import v4
from playwright.sync_api import Page, sync_playwright

PATIENCE = 90  # Seconds.
_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none", "scrollPastEnd": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
_KERNEL_IS_IDLE = """path => {
    const context = window.jupyterapp?.shell.currentWidget?.context;
    const kernel = context?.path === path && context.sessionContext.session?.kernel;
    return kernel && kernel.connectionStatus === "connected" && kernel.status === "idle";
}"""


@contextmanager
def open_page(width: int = 1280, height: int = 900, scale: float = 1) -> Iterator[Page]:
    """A page that reaches nothing beyond this computer. An error in our scripts is raised."""
    errors: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": width, "height": height}
        page = browser.new_page(viewport=size, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE * 1000)
        page.route(_is_remote, lambda route: route.abort())
        page.on("pageerror", lambda error: errors.append(error.stack or ""))
        yield page
        browser.close()
    # Widgets' scripts are loaded from blobs, and JupyterLab's own are not.
    if ours := [error for error in errors if "blob:" in error]:
        raise RuntimeError("\n".join(ours))


def _is_remote(url: str) -> bool:
    return urlparse(url).hostname not in (None, "127.0.0.1")


class JupyterLab:
    """A running JupyterLab in a page. Get one from `open_jupyterlab`."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder = page, folder
        self.notebook = page.locator(".jp-NotebookPanel")  # The one that was opened last.

    def command(self, name: str, **arguments: object) -> None:
        run = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(run, [name, arguments])

    def open(self, path: Path) -> None:
        """Open a copy of a notebook."""
        name = f"{secrets.token_hex(2)}-{path.name}" if (self.folder / path.name).exists() else None
        copy = Path(shutil.copy(path, self.folder / (name or path.name)))
        self.command("docmanager:open", path=copy.name)
        self.page.wait_for_function(_KERNEL_IS_IDLE, arg=copy.name)
        panel = self.page.evaluate("window.jupyterapp.shell.currentWidget.id")
        self.notebook = self.page.locator(f'[id="{panel}"]')

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def run(self, *sources: str) -> None:
        """Run these cells in a new notebook; `self.notebook` then locates it on the page."""
        kernel = {"name": "python3", "display_name": "Python 3"}
        cells = [v4.new_code_cell(source) for source in sources]
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "cells.ipynb")
            nbformat.write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
            self.open(path)
        self.run_all()

    def set_theme(self, theme: str) -> None:
        """`theme` is "light" or "dark"."""
        name = f"JupyterLab {theme.title()}"
        self.command("apputils:change-theme", theme=name)
        self.page.wait_for_selector(f'body[data-jp-theme-name="{name}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")


@contextmanager
def open_jupyterlab(page: Page) -> Iterator[JupyterLab]:
    """Start a server on loopback, with its own folders and settings, and open it."""
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "work").mkdir()
        for plugin, settings in _SETTINGS.items():
            path = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings))
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0"),
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=home / "work", env=environment, stderr=log)
        try:
            page.goto(_address(home, server))
            page.wait_for_selector(".jp-Launcher")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
            yield JupyterLab(page, home / "work")
        finally:
            server.terminate()
            server.wait()


def _address(home: Path, server: subprocess.Popen[bytes]) -> str:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("runtime/jpserver-*.json"):
            if text := path.read_text():
                facts = json.loads(text)
                return f"{facts['url']}lab?token={facts['token']}"
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
