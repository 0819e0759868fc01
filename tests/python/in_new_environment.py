"""Installs the package in a new virtual environment outside the checkout, and runs tests there.

usage: in_new_environment.py SOURCE BUILD_FOLDER [PYTEST ARGUMENT]...

SOURCE is one of:
  built        a wheel of the build folder's binaries, beside Debian's Python packages
  gdsfactory   that wheel with its extra, and all else from PyPI
  sdist        a wheel that is compiled from an sdist, and all else from PyPI
  git          the checkout's last commit by its URL, and all else from PyPI
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OPTIONAL = ["pandas", "xarray", "scikit-rf", "nbclient", "ipykernel", "scipy"]


def python(*arguments, **settings):
    subprocess.run([sys.executable, "-m", *arguments], check=True, env={**os.environ, **settings})


def pip(*arguments, **settings):
    python("pip", "--quiet", "--disable-pip-version-check", *arguments, PIP_ROOT_USER_ACTION="ignore", **settings)


def make_requirement(source, build, folder):
    if source == "git":
        return f"git+{ROOT.as_uri()}"
    tools = build / "wheel-tools"
    if not (tools / "scikit_build_core").exists():
        pip("install", "--no-compile", "--upgrade", "--target", tools, "build", "scikit-build-core")
    # Without these, the wheel is made from the sdist.
    shortcut = [] if source == "sdist" else ["--wheel", f"-Ccmake.define.WAVEMOTE_BUILT_IN={build}"]
    python("build", "--no-isolation", "-Clogging.level=ERROR", "--outdir", folder, *shortcut, ROOT, PYTHONPATH=str(tools))
    (wheel,) = folder.glob("*.whl")
    return f"{wheel}[gdsfactory]" if source == "gdsfactory" else wheel


def main(source, build, *arguments):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.chdir(folder)
        venv.create(folder / "env", system_site_packages=source == "built", symlinks=True)
        interpreter = folder / "env/bin/python"
        others = {"built": ["--no-deps", "--no-compile"], "gdsfactory": ["pytest"]}.get(source, ["pytest", "mpi4py", *OPTIONAL])
        pip("--python", interpreter, "install", make_requirement(source, Path(build), folder), *others)
        options = ["-p", "no:cacheprovider", "-rs", "--basetemp", folder / "tests", "--junit-xml", "tests.xml"]
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "PATH": f"{interpreter.parent}:{os.environ['PATH']}"}
        status = subprocess.run([interpreter, "-m", "pytest", *options, *arguments], env=environment).returncode
        return status or (77 if "<skipped" in Path("tests.xml").read_text() else 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
