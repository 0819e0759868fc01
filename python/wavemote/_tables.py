"""A probe's or a sweep's columns."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

from ._errors import CaseError, unknown

if TYPE_CHECKING:
    import pandas
    import skrf
    import xarray
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False)
class Table(Mapping[str, NDArray[Any]]):
    """NumPy arrays in SI, named as in the CSV file. `NAME` joins `NAME_real` and `NAME_imaginary`."""

    name: str
    kind: str  # as in results.h5, or "sweep"
    axes: tuple[str, ...]  # the columns that say where a row was measured; the last varies fastest
    units: dict[str, str]
    _columns: dict[str, NDArray[Any]]
    _touchstone: tuple[str, str] | None = None  # the file's name and text

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name in self._columns:
            return self._columns[name]
        if f"{name}_real" in self._columns and f"{name}_imaginary" in self._columns:
            return numpy.asarray(self._columns[f"{name}_real"] + 1j * self._columns[f"{name}_imaginary"])
        raise unknown("column", name, self._columns)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return f"<wavemote.Table {self.name}: {len(self[self.axes[0]])} rows of {', '.join(self)}>"

    def unit(self, name: str) -> str:
        return self.units.get(name if name in self.units else f"{name}_real", "")

    def quantities(self) -> list[str]:
        """The columns besides the axes, with each complex pair under its one name."""
        names = [name for name in self if name not in self.axes]
        pairs = {name[: -len("_real")] for name in names if name.endswith("_real")}
        pairs = {stem for stem in pairs if f"{stem}_imaginary" in names and stem not in names}
        return list(
            dict.fromkeys(stem if (stem := name.rpartition("_")[0]) in pairs and _is_part(name) else name for name in names)
        )

    def select(self, **nearest: float) -> "Table":
        """The rows nearest to a value on some axes, as in `select(wavelength=1.55e-6, z=0)`."""
        columns = self._columns
        for axis, value in nearest.items():
            if axis not in self.axes:
                raise unknown("axis", axis, self.axes)
            along = columns[axis]
            kept = along == along[numpy.abs(along - value).argmin()] if len(along) else slice(None)
            columns = {name: column[kept] for name, column in columns.items()}
        return Table(self.name, self.kind, self.axes, self.units, columns)

    def grid(self) -> dict[str, NDArray[Any]] | None:
        """The values along each axis, if the rows are all their combinations. Columns then reshape to those lengths."""
        levels = {axis: self[axis][numpy.sort(numpy.unique(self[axis], return_index=True)[1])] for axis in self.axes}
        shape = [len(values) for values in levels.values()]
        if numpy.prod(shape, dtype=float) != len(self[self.axes[0]]):
            return None
        spread = numpy.meshgrid(*levels.values(), indexing="ij", sparse=True)
        return levels if all((self[axis].reshape(shape) == along).all() for axis, along in zip(levels, spread)) else None

    def to_pandas(self) -> "pandas.DataFrame":
        """The table of the CSV file."""
        import pandas

        frame = pandas.DataFrame(self._columns)
        frame.attrs["units"] = dict(self.units)
        return frame

    def to_xarray(self) -> "xarray.Dataset":
        """With a dimension for each axis, or the one dimension `row` if the rows form no grid."""
        import xarray

        def variable(name: str, dimensions: tuple[str, ...], values: NDArray[Any]) -> tuple[Any, ...]:
            return dimensions, values, {"units": self.unit(name)}

        if levels := self.grid():
            dimensions, shape = self.axes, [len(values) for values in levels.values()]
            coordinates = {axis: variable(axis, (axis,), values) for axis, values in levels.items()}
        else:
            dimensions, shape = ("row",), [-1]
            coordinates = {axis: variable(axis, dimensions, self[axis]) for axis in self.axes}
        data = {name: variable(name, dimensions, self[name].reshape(shape)) for name in self.quantities()}
        return xarray.Dataset(data, coordinates)

    def to_network(self) -> "skrf.Network":
        """The S-parameters for scikit-rf, with the ports' impedances."""
        if not self._touchstone:
            raise CaseError(f"error: '{self.name}' is no s_parameters probe whose ports were all driven")
        import skrf

        file = io.StringIO(self._touchstone[1])
        file.name = self._touchstone[0]
        return skrf.Network(file)

    def plot(self, *columns: str, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws curves, a map or a pattern, and passes `style` to matplotlib.

        By default it takes the first quantity and all of its unit. Use `select` to choose a plane or a frequency.
        """
        from . import _plots

        return _plots.plot_table(self, columns, ax, style)


def _is_part(name: str) -> bool:
    return name.endswith(("_real", "_imaginary"))
