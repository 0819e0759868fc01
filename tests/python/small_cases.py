"""What the tests share. The cases are those of tests/support/small_runs.c, so their kernels are compiled once."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

TANK = """\
wavemote: 1
domain: {min: [0, 0], max: [0.4, 0.3]}
time: {end: 30 ms}
sph:
  spacing: 20 mm
  gravity: [0, -9.81]
  fluids: {pool: {material: water, box: {min: [0, 0], max: [0.4, 0.2]}}}
  bodies: {block: {box: {min: [0.3, 0], max: [0.4, 0.1]}}}
probes: {bottom: {point: [0.1, 0.05], field: pressure}}
snapshots: {every: 10 ms}
"""

BOX = """\
wavemote: 1
domain: {min: [0, 0], max: [1, 0.5]}
time: {end: 200 ns}
fdtd:
  spacing: 20 mm
  boundaries: pec
  sources:
    feed: {dipole: [0.3, 0.2], field: Ez, pulse: {frequency: [200 MHz, 500 MHz]}}
probes: {inside: {point: [0.62, 0.3], field: Ez}}
snapshots: {every: 50 ns}
"""


def tank():
    pool = {"material": "water", "box": {"min": [0, 0], "max": [0.4, 0.2]}}
    block = {"box": {"min": (0.3, 0), "max": (0.4, 0.1)}}
    return {
        "wavemote": 1,
        "domain": {"min": [0, 0], "max": [0.4, 0.3]},
        "time": {"end": "30 ms"},
        "sph": {"spacing": "20 mm", "gravity": [0, -9.81], "fluids": {"pool": pool}, "bodies": [{"block": block}]},
        "probes": {"bottom": {"point": [0.1, 0.05], "field": "pressure"}},
        "snapshots": {"every": "10 ms"},
    }


def box():
    feed = {"dipole": [0.3, 0.2], "field": "Ez", "pulse": {"frequency": ["200 MHz", "500 MHz"]}}
    return {
        "wavemote": 1,
        "domain": {"min": [0, 0], "max": [1, 0.5]},
        "time": {"end": "200 ns"},
        "fdtd": {"spacing": "20 mm", "boundaries": "pec", "sources": {"feed": feed}},
        "probes": {"inside": {"point": [0.62, 0.3], "field": "Ez"}},
        "snapshots": {"every": "50 ns"},
    }


def program(*arguments):
    """The program of the build folder, which is not the package's copy."""
    return subprocess.run([os.environ["WAVEMOTE_PROGRAM"], *map(str, arguments)], capture_output=True, text=True)


def assert_same_bits(first, second):
    found = program("diff", first, second)
    assert found.returncode == 0, found.stdout + found.stderr


def script_command(text, ranks=1):
    Path("script.py").write_text(f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\n{text}")
    return [*(["mpirun", "-n", str(ranks)] if ranks > 1 else []), sys.executable, "script.py"]


def run_script(text, ranks=1, **settings):
    return subprocess.run(script_command(text, ranks), capture_output=True, text=True, timeout=300, env=os.environ | settings)


def follow_page(name):
    """Runs the page's blocks of Python, and gives their variables."""
    text, variables = (ROOT / name).read_text(), {}
    for block in re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        exec(compile("\n" * text.count("\n", 0, block.start(1)) + block[1], ROOT / name, "exec"), variables)
    assert variables
    return variables
