"""Reads the snapshots of the toy model (tests/support/toy_model.h) with h5py or ParaView.

usage: read_toy_snapshots.py h5py|paraview FOLDER PARTICLES PLANES
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

STEPS = [0, 30, 60, 90]
TIMES = [0, 0.3, 0.6, 0.9]
ORIGIN = [-1, -2, -3]
SPACING = [0.5, 0.25, 2]
VTK_VERTEX = 1


def check_particles(ids, points, count, step):
    index = np.arange(count)
    assert_array_equal(ids, 3 * index + 1)
    assert_array_equal(points, np.stack([index, 0 * index + step, 0 * index], axis=1))


def check_field(level, planes, step):
    z, y, x = np.indices((max(planes, 2), 5, 7))
    assert_array_equal(level, x + 100 * y + 10000 * np.minimum(z, planes - 1) + step / 2)


def read_with_h5py(folder, count, planes):
    import h5py

    for stem in ("particles", "fields"):
        entries = json.loads((folder / f"{stem}.hdf.series").read_text())["files"]
        assert_allclose([entry["time"] for entry in entries], TIMES)
        for entry, step in zip(entries, STEPS):
            with h5py.File(folder / entry["name"]) as file:
                assert (file.attrs["step"], file.attrs["time"]) == (step, entry["time"])
                root = file["VTKHDF"]
                if stem == "particles":
                    check_particles(root["PointData/id"][:], root["Points"][:], count, step)
                    assert root["NumberOfCells"][0] == count
                    assert_array_equal(root["Types"][:], np.full(count, VTK_VERTEX))
                    assert_array_equal(root["Offsets"][:], np.arange(count + 1))
                else:
                    check_field(root["PointData/level"][:], planes, step)
                    assert root["PointData/level"].attrs["units"] == b"V/m"


def series_in_paraview(path):
    from paraview import simple

    reader = simple.OpenDataFile(str(path))
    assert_allclose(list(reader.TimestepValues), TIMES)
    for time, step in zip(reader.TimestepValues, STEPS):
        reader.UpdatePipeline(time)
        yield reader.GetClientSideObject().GetOutputDataObject(0), step


def check_filters(path):
    from paraview import servermanager, simple
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = simple.OpenDataFile(str(path))
    threshold = simple.Threshold(Input=reader, Scalars=["POINTS", "id"], LowerThreshold=31, UpperThreshold=58)
    clip = simple.Clip(Input=reader)
    clip.ClipType.Origin, clip.ClipType.Normal = [6.5, 0, 0], [1, 0, 0]
    for selection, kept in ((threshold, np.arange(10, 20)), (clip, np.arange(7))):
        grid = servermanager.Fetch(selection)
        assert_array_equal(np.sort(vtk_to_numpy(grid.GetPointData().GetArray("id"))), 3 * kept + 1)


def read_with_paraview(folder, count, planes):
    from vtkmodules.util.numpy_support import vtk_to_numpy

    for grid, step in series_in_paraview(folder / "particles.hdf.series"):
        assert grid.GetNumberOfPoints() == count
        if count == 0:
            continue
        ids = vtk_to_numpy(grid.GetPointData().GetArray("id"))
        check_particles(ids, vtk_to_numpy(grid.GetPoints().GetData()).reshape(-1, 3), count, step)
        assert_array_equal(vtk_to_numpy(grid.GetCells().GetConnectivityArray()), np.arange(count))
    if count > 0:
        check_filters(folder / "particles_000001.hdf")
    for image, step in series_in_paraview(folder / "fields.hdf.series"):
        level = vtk_to_numpy(image.GetPointData().GetArray("level"))
        check_field(level.reshape(image.GetDimensions()[::-1]), planes, step)
        assert (list(image.GetOrigin()), list(image.GetSpacing())) == (ORIGIN, SPACING)


if __name__ == "__main__":
    readers = {"h5py": read_with_h5py, "paraview": read_with_paraview}
    readers[sys.argv[1]](Path(sys.argv[2]) / "snapshots", int(sys.argv[3]), int(sys.argv[4]))
