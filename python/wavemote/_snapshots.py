"""Particles or fields at one time."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy
from numpy.typing import NDArray

from . import _files, _program
from ._errors import CaseError, unknown

if TYPE_CHECKING:
    import pandas
    import xarray
    from matplotlib.axes import Axes


class _Header(NamedTuple):
    step: int
    domain: NDArray[Any]
    spacing: float  # of particles
    units: dict[str, str]
    coordinates: dict[str, NDArray[Any]]  # of a grid, in the order of its arrays' indices


class Snapshot(Mapping[str, NDArray[Any]]):
    """NumPy arrays in SI, each read when it is asked for.

    Particles have `position` and a row each, in order of id. A grid's arrays are indexed [z, y, x], or in 2-D [y, x].
    """

    def __init__(self, path: Path, time: float) -> None:
        self.path, self.time = path, time
        self._stamp = self._current_stamp()

    def __fspath__(self) -> str:
        return str(self.path)

    def __iter__(self) -> Iterator[str]:
        return iter(self.units)

    def __len__(self) -> int:
        return len(self.units)

    def __contains__(self, name: object) -> bool:
        return name in self.units

    def __repr__(self) -> str:
        return f"<wavemote.Snapshot {self.path.name} at t = {self.time:g} s>"

    def __getitem__(self, name: str) -> NDArray[Any]:
        """Also takes one component of a vector, as in `velocity_x`."""
        dimensions = self.domain.shape[1]
        if name not in self.units:
            vector, _, axis = str(name).rpartition("_")
            if vector in self.units and axis in tuple("xyz"[:dimensions]) and not self.coordinates:
                if (values := self[vector]).ndim == 2:
                    return values[:, "xyz".index(axis)]
            raise unknown("field", name, self.units)
        with self._open() as file:
            dataset = file["VTKHDF/Points" if name == "position" and not self.coordinates else f"VTKHDF/PointData/{name}"]
            if self.coordinates:
                return numpy.asarray(dataset[0] if dimensions == 2 else dataset[()])
            # A body in a plane turns about z.
            is_whole = dataset.ndim == 1 or name in ("rotation", "angular_velocity")
            return numpy.asarray(dataset[()] if is_whole else dataset[()][:, :dimensions])

    @property
    def step(self) -> int:
        return self._header.step

    @property
    def domain(self) -> NDArray[Any]:
        """Its lowest and its highest corner."""
        return self._header.domain

    @property
    def units(self) -> dict[str, str]:
        return self._header.units

    @property
    def coordinates(self) -> dict[str, NDArray[Any]]:
        """A grid's points along each axis. Particles have none."""
        return self._header.coordinates

    def to_xarray(self) -> "xarray.Dataset":
        import xarray

        dimensions = (*(self.coordinates or ["particle"]), "component")
        arrays = self._flat() if self.domain.shape[1] == 2 and "rotation" in self else dict(self)
        data = {name: (dimensions[: values.ndim], values, {"units": self.units.get(name, "")}) for name, values in arrays.items()}
        coordinates = {axis: (axis, values, {"units": "m"}) for axis, values in self.coordinates.items()}
        return xarray.Dataset(data, coordinates, {"time": self.time, "step": self.step})

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each particle or point, with a column for each component."""
        import pandas

        return pandas.DataFrame(self._flat())

    def plot(self, field: str | None = None, *, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws a field, by default the speed or the strongest component of E, and passes `style` to matplotlib.

        `x`, `y` or `z` chooses a plane in 3-D. Without one, a grid is cut across its shortest axis.
        """
        from . import _plots

        plane = {axis: style.pop(axis) for axis in "xyz" if axis in style}
        return _plots.plot_snapshot(self, field, plane, self._header.spacing, ax, style)

    def render(self, *, ax: "Axes | None" = None, **view: object) -> "Axes":
        """Shows the program's own picture, which has the bodies too. `view` takes the options of `wavemote render`."""
        from . import _plots

        self._require_unchanged()
        return _plots.show_picture(lambda path: ["render", *_program.options({**view, "output": path}), str(self.path)], ax)

    def _flat(self) -> dict[str, NDArray[Any]]:
        points = numpy.meshgrid(*self.coordinates.values(), indexing="ij")
        columns = {axis: along.ravel() for axis, along in reversed(list(zip(self.coordinates, points)))}
        for name, values in self.items():
            if values.ndim == max(len(self.coordinates), 1):
                columns[name] = values.ravel()
            else:
                prefix = "" if name == "position" else f"{name}_"
                columns |= {prefix + axis: part.ravel() for axis, part in zip("xyz", numpy.moveaxis(values, -1, 0))}
        return columns

    def _current_stamp(self) -> tuple[int, int] | None:
        try:
            facts = os.stat(self.path)
        except OSError:
            return None
        return facts.st_ino, facts.st_mtime_ns

    def _require_unchanged(self) -> None:
        if self._current_stamp() != self._stamp:
            raise CaseError(f"error: {self.path} was replaced or removed after this result was opened")

    def _open(self) -> Any:
        self._require_unchanged()
        return _files.open_hdf5(self.path)

    @cached_property
    def _header(self) -> _Header:
        with self._open() as file:
            root, data, dimensions = file.attrs, file["VTKHDF"], int(file.attrs["dimensions"])
            units = {name: _files.attribute(dataset, "units") for name, dataset in data["PointData"].items()}
            coordinates = {}
            if "Points" in data:
                units = {"position": "m", **units}
            else:
                for axis in reversed(range(dimensions)):
                    low, high = data.attrs["WholeExtent"][2 * axis : 2 * axis + 2]
                    places = numpy.arange(low, high + 1) * data.attrs["Spacing"][axis]
                    coordinates["xyz"[axis]] = data.attrs["Origin"][axis] + places
            domain = numpy.array([root["domain_min"], root["domain_max"]])[:, :dimensions]
            return _Header(int(root["step"]), domain, float(root.get("spacing", 0)), units, coordinates)
