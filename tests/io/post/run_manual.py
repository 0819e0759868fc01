"""Runs the examples of a manual page in the working directory, and checks what they read.

usage: run_manual.py PAGE PROGRAM tables|paraview
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run_commands(page, program):
    lines = "".join(examples(page, "sh")).splitlines()
    assert len(lines) > 10
    for line in lines:
        words = shlex.split(line, comments=True)
        assert words[0] == "wavemote", line
        subprocess.run([program, *words[1:]], check=True, stdout=subprocess.DEVNULL)


def check_tables(names):
    # The column is 57.15 mm wide, twice as high, and 10 particles across.
    assert names["positions"].shape == (200, 3)
    assert abs(names["time"] - 0.1) < 1e-3
    assert abs(names["front"][0] - 0.05715) < 0.006 < names["front"][-1] - names["front"][0]
    assert names["unit"] == "m"
    assert names["field"].shape == (len(names["y"]), len(names["x"]))
    assert abs(names["x"][0] + 4e-6) < 1e-12 and abs(names["y"][-1] - 4e-6) < 1e-12
    assert abs(names["depth"]["surface_height"].iloc[0] - 0.1143) < 0.006
    assert abs(names["history"].iloc[0, 0] - 9810 * 0.1143) < 20


def check_paraview(names):
    from paraview import servermanager, simple
    from vtkmodules.util.numpy_support import vtk_to_numpy

    def read(source, name):
        return vtk_to_numpy(servermanager.Fetch(source).GetPointData().GetArray(name))

    assert len(names["particles"].TimestepValues) == 16
    assert names["particles"].GetDataInformation().GetNumberOfPoints() == 200
    assert names["low"] < 100 and 500 < names["high"] < 5000
    assert names["grid"].GetDataInformation().GetNumberOfPoints() == 101 * 81
    assert 0.9 < read(names["grid"], "coverage").max() < 1.2

    exported = simple.OpenDataFile("particles_000005.vtk")
    stored = simple.OpenDataFile("dam.out/snapshots/particles_000005.hdf")
    for name in ("velocity", "pressure", "id"):
        assert (read(exported, name) == read(stored, name)).all(), name
    assert exported.GetDataInformation().GetBounds() == stored.GetDataInformation().GetBounds()


def main(path, program, part):
    page = Path(path).read_text(encoding="utf-8")
    run_commands(page, program)
    names = {}
    for example in examples(page, "python"):
        if ("paraview" in example) == (part == "paraview"):
            exec(example, names)  # noqa: S102
    (check_paraview if part == "paraview" else check_tables)(names)


if __name__ == "__main__":
    main(*sys.argv[1:])
