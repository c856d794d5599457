"""`python docs/build_site.py FOLDER` builds the examples as a JupyterLite site that needs no other server."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PYODIDE = "314.0.8"
BROWSER = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14", "--only-binary", ":all:", "--pre"]
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"


def python(*arguments: str | Path, cwd: Path) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=cwd, check=True)


def fetch_runtime(folder: Path) -> Path:
    subprocess.run([shutil.which("npm") or "npm", "pack", f"pyodide@{PYODIDE}"], cwd=folder, check=True)
    shutil.unpack_archive(folder / f"pyodide-{PYODIDE}.tgz", folder)
    return Path(shutil.move(folder / "package", folder / "static" / "pyodide"))


def list_wheels(runtime: Path) -> list[str]:
    """Pyodide's list of packages names files that npm does not ship. Ours take their place."""
    lock = json.loads((runtime / "pyodide-lock.json").read_text("utf-8"))
    lock["packages"] = {}
    for wheel in runtime.glob("*.whl"):
        name, version, *_ = wheel.name.split("-")
        name = name.replace("_", "-").lower()
        lock["packages"][name] = {
            "name": name,
            "version": version,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [],
        }
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")
    return list(lock["packages"])


def build(site: Path, folder: Path) -> None:
    runtime = fetch_runtime(folder)
    python("pip", "wheel", "-q", "--no-deps", CHECKOUT, cwd=folder)
    python("pip", "download", "-q", *BROWSER, "-d", runtime, *folder.glob("*.whl"), "micropip", cwd=folder)
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": list_wheels(runtime)}}
    settings = {"jupyter-config-data": {"litePluginSettings": {KERNEL: kernel}}}
    (folder / "jupyter-lite.json").write_text(json.dumps(settings), "utf-8")
    python("jupyterlite_core", "build", "--contents", CHECKOUT / "examples", "--output-dir", site, cwd=folder)


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name a new folder for the site: python docs/build_site.py site")
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(sys.argv[1]).resolve(), Path(scratch))
