"""Real JupyterLab and Voila servers on loopback, and a page that drives them."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import nbformat
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
    "docmanager-extension/plugin": {"autosave": False},
}
SAVAGE = """%%explore Savage <b>Worlds
> How much does the wild die help?
slider trait: 4, 6, 8, 10, 12
slider target: 2..12 from 4
Wild card: max(1d$trait!, 1d6!) >= $target
Extra: 1d$trait! >= $target"""
# The words of those parts that are wider than their room.
SPILLS = "parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.innerText)"
expect.set_options(timeout=30_000)


def chromium():
    """The browser's path, or None."""
    names = (os.environ.get("WODMAGIC_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextlib.contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        yield browser
        browser.close()


def write_notebook(path, *cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)


@contextlib.contextmanager
def serving(folder, command, ready=""):
    """Run `python -m COMMAND` with settings of its own, and yield its address. `{port}` is filled in."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home = folder / ".jupyter"
    for name, values in SETTINGS.items():
        file = home / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {**os.environ, **dict.fromkeys(places, str(home))}
    arguments = [sys.executable, "-m", *(word.format(port=port) for word in command)]
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=log, stderr=log)
    address = f"http://127.0.0.1:{port}"
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            with contextlib.suppress(OSError):
                direct.open(f"{address}/{ready}", timeout=60).close()
                break
            time.sleep(0.1)
            assert server.poll() is None, (home / "server.log").read_text()
        yield address
    finally:
        server.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.wait(20)
        server.kill()


@contextlib.contextmanager
def jupyterlab(folder):
    """Yields the address and the token."""
    token = secrets.token_hex(16)
    command = ["jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port={port}", f"--IdentityProvider.token={token}"]
    command += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    command += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with serving(folder, command, "api") as address:
        yield address, token


def watched_page(browser, errors, width=1100, height=2400, **options):
    """A page that can reach loopback only. Its errors and its attempts to leave are appended to `errors`."""
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.on("pageerror", lambda error: errors.append(f"{error}\n{error.stack}"))
    page.on("console", lambda said: said.type == "error" and errors.append(f"{said.text} {said.location['url']}"))
    page.on("dialog", lambda dialog: (dialog.type == "alert" and errors.append("wod: alert"), dialog.accept()))

    def refuse(route):
        errors.append(f"outside: {route.request.url}")
        route.abort()

    page.route(lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1"), refuse)
    return page


class Lab:
    def __init__(self, browser, server, folder, **options):
        self.address, self.token = server
        self.folder = folder
        self.errors = []
        self.page = watched_page(browser, self.errors, **options)

    def command(self, name, arguments=None):
        self.page.evaluate("([n, a]) => jupyterapp.commands.execute(n, a).then(() => null)", [name, arguments or {}])

    def open(self, name):
        self.page.goto(f"{self.address}/lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={self.token}")
        self.wait_for_the_kernel()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")

    def wait_for_the_kernel(self):
        ready = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        self.page.wait_for_function(f"() => {ready}", timeout=90_000)

    def run(self, name, *cells, wait=True):
        write_notebook(self.folder / name, "%load_ext wodmagic", *cells)
        self.open(name)
        self.page.evaluate("void " * (not wait) + "jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")

    def cell(self, number):
        return self.page.locator(".jp-Notebook .jp-CodeCell").nth(number)

    def output(self, number):
        return self.cell(number).locator(".jp-OutputArea")

    def live(self, number):
        return self.output(number).locator(".wod-live").first

    def theme(self, name):
        if self.page.locator("body").get_attribute("data-jp-theme-name") != f"JupyterLab {name}":
            self.command("apputils:change-theme", {"theme": f"JupyterLab {name}"})
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {name}")
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def close(self):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.context.close()


def slider(scope, name):
    """The handle of the slider with this label."""
    label = scope.page.locator("label", has_text=name).and_(scope.page.get_by_text(name, exact=True))
    return scope.locator(".widget-slider").filter(has=label).locator(".noUi-handle")
