"""Wavemote's program and C library, which the build puts beside this file.

This is apart from `wavemote` so that the command starts without loading NumPy.
"""

import os
import re
import signal
import subprocess
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
PROGRAM = os.path.join(FOLDER, "wavemote")

# Debian's package for each library, by the start of its name. Those of the headers keep their names between releases.
_PACKAGES = {
    "libOpenCL": "ocl-icd-opencl-dev pocl-opencl-icd",
    "libmpi": "libopenmpi-dev openmpi-bin",
    "libhdf5": "libhdf5-openmpi-dev",
    "libyaml": "libyaml-dev",
    "liblapack": "liblapacke-dev",
    "libpng": "libpng-dev",
    "libstb": "libstb-dev",
    "libgif": "libgif-dev",
    "libnlopt": "libnlopt-dev",
    "libpolyclipping": "libpolyclipping-dev",
    "libutf8proc": "libutf8proc-dev",
    "libjansson": "libjansson-dev",
    "libstdc++": "libstdc++6",
}


def library() -> str:
    return os.path.join(FOLDER, max(name for name in os.listdir(FOLDER) if name.startswith("libwavemote.so")))


def mpirun() -> str:
    """That of the MPI which the program was built with."""
    with open(os.path.join(FOLDER, "mpirun.txt")) as file:
        path = file.read().strip()
    return path if os.path.exists(path) else "mpirun"


def require_libraries() -> None:
    """Raises ImportError, with the packages to install, if the program lacks a system library."""
    if not os.path.exists(PROGRAM):
        raise ImportError(f"there is no {PROGRAM}; build and install the package with: pip install .")
    # The loader then lists the libraries, and does not run the program.
    environment = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1"}
    listing = subprocess.run([PROGRAM], env=environment, capture_output=True, text=True, errors="replace").stdout
    missing = sorted(set(re.findall(r"(\S+) => not found", listing)))
    if missing:
        packages = [names for start, names in _PACKAGES.items() if any(name.startswith(start) for name in missing)]
        advice = f"On Debian and Ubuntu:\n  sudo apt-get install {' '.join(packages)}\n" if packages else ""
        raise ImportError(
            f"Wavemote cannot find {', '.join(missing)}. {advice}"
            "If this system has other versions of them, install Wavemote from its source."
        )


def _become(command: list[str]) -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp(command[0], command)


def main() -> None:
    """The `wavemote` command."""
    try:
        require_libraries()
    except ImportError as error:
        sys.exit(f"error: {error}")
    _become([PROGRAM, *sys.argv[1:]])


def _follow(parent: int, command: list[str]) -> None:
    """Becomes the command, which gets the signal to stop with a checkpoint when the parent dies."""
    import ctypes

    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGUSR2))
    if os.getppid() == parent:
        _become(command)


if __name__ == "__main__":
    _follow(int(sys.argv[1]), sys.argv[2:])
