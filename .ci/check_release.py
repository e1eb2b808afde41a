"""Build the release files, install each outside the checkout, and run the example.

    python .ci/check_release.py --python python3.13 --conda micromamba

It takes the committed state of the checkout, and leaves the files in ``dist/``. Each
``--python`` gets PyPI's PyMOL, and ``--conda`` conda-forge's, which must be unchanged
afterwards.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"

EXAMPLE = """
import smrf_pymol
from pymol import cmd
analysis = smrf_pymol.smrf_demo()
best = analysis.match.residue_of_node()[analysis.top_nodes("catalytic", 5)]
assert "S195" in map(analysis.structure.label, best)
smrf_pymol.smrf_figure("3tgi", "figure.png", width=300, height=200)
cmd.save("example.pse")
cmd.reinitialize()
cmd.load("example.pse")
assert smrf_pymol.smrf_lineage()
"""
PLUGIN_MANAGER = """
import os
from pymol import plugins
from pymol.plugins import installation, legacysupport
plugins.initialize(-2)
os.mkdir(folder := os.path.abspath("startup"))
plugins.set_startup_path([folder], autosave=False)
legacysupport.get_tk_focused = lambda: None
legacysupport.tkMessageBox.showinfo = lambda *message, **_: print(*message)
installation.installPluginFromFile(os.environ["ARCHIVE"], None, folder)
"""


def run(*command: object, cwd: Path = ROOT, **environment: str) -> str:
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"Failed: {command}\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


def new_venv(python: str, folder: Path, *packages: str) -> Path:
    run(python, "-m", "venv", folder)
    inside = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(inside, "-m", "pip", "install", *packages)
    return inside


def new_conda(conda: str, folder: Path) -> Path:
    channel = "--override-channels", "-c", "conda-forge"
    run(conda, "create", "-y", "-p", folder, *channel, "pymol-open-source", "pip")
    return folder / ("python.exe" if os.name == "nt" else "bin/python")


def build(scratch: Path) -> dict[str, str]:
    """Return what pip can install, by name, and write the zip for Plugin Manager."""
    shutil.rmtree(DIST, ignore_errors=True)
    run("git", "clone", ROOT, clone := scratch / "clone")
    python = new_venv(sys.executable, scratch / "build", "build")
    run(python, "-m", "build", "--outdir", DIST, clone, cwd=clone)
    # Plugin Manager refuses a top folder with a dot, so the name has no version.
    run("git", "archive", "--prefix=smrf_pymol/", "-o", DIST / "smrf_pymol.zip", "HEAD")
    return {
        "wheel": str(next(DIST.glob("*.whl"))),
        "sdist": str(next(DIST.glob("*.tar.gz"))),
        "git": f"git+{clone.as_uri()}",
    }


def pymol_checksum(python: Path) -> str:
    folder = Path(run(python, "-c", "import pymol; print(pymol.__path__[0])"))
    files = (
        file
        for package in (folder, folder.with_name("pmg_tk"))
        for file in sorted(package.rglob("*.*"))
        if file.is_file() and file.suffix != ".pyc"
    )
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def check(python: Path, sources: dict[str, str], scratch: Path) -> None:
    before, version = pymol_checksum(python), run(python, "--version")
    for name in *sources, "zip":
        start, folder = time.monotonic(), Path(tempfile.mkdtemp(dir=scratch))
        home = {"HOME": str(folder), "USERPROFILE": str(folder)}
        script = EXAMPLE if name in sources else PLUGIN_MANAGER + EXAMPLE
        (folder / "script.py").write_text(script)
        if name in sources:
            run(python, "-m", "pip", "install", sources[name])
            run(python, "-m", "smrf_pymol", "demo", "--no-image", cwd=folder, **home)
            assert (folder / "smrf-demo" / "residues.tsv").exists()
        pymol = python, "-m", "pymol", "-cqy", "script.py"
        run(*pymol, cwd=folder, ARCHIVE=str(DIST / "smrf_pymol.zip"), **home)
        assert (folder / "example.pse").exists()
        # The libraries stay, as Plugin Manager needs them.
        run(python, "-m", "pip", "uninstall", "-y", "smrf_pymol")
        assert pymol_checksum(python) == before, "PyMOL's own files have changed"
        print(f"{version}: {name} works ({time.monotonic() - start:.0f} s)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", action="append", default=[])
    parser.add_argument("--conda", help="conda, mamba or micromamba")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sources = build(scratch)
        for number, python in enumerate(given.python):
            print("PyPI's PyMOL", flush=True)
            pymol = "pymol-open-source>=3.2.0a0"
            check(new_venv(python, scratch / f"venv{number}", pymol), sources, scratch)
        if given.conda:
            print("conda-forge's PyMOL", flush=True)
            check(new_conda(given.conda, scratch / "conda"), sources, scratch)


if __name__ == "__main__":
    main()
