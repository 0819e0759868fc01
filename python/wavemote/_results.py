"""The folder of a run, a sweep or an optimisation."""

import html
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy
from numpy.typing import NDArray

from . import _files, _program
from ._case import FilePath
from ._errors import CaseError, unknown
from ._snapshots import Snapshot
from ._tables import Table

if TYPE_CHECKING:
    import pandas
    import xarray
    from matplotlib.axes import Axes

_PLACES = {
    "field": ("z", "y", "x"),
    "pattern": ("theta", "phi"),
    "orders": ("order_z", "order_y", "order_x"),
    "points": ("point",),
}
_SERIES = ("particles", "fields", "solid_particles", "bodies", "body_particles", "lines")


class _Probes(dict[str, Table]):
    def __missing__(self, name: str) -> Table:
        raise unknown("probe", name, self)


def _read_header(path: Path) -> list[str]:
    if not path.is_file():
        return []
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline().strip().split(",")


def _read_probe(name: str, group: Any, kind: str, run: Path) -> Table:
    """`run` is a folder with the probe's other files. HDF5 sorts the columns, but the CSV file has their order."""
    order = [column for column in ("run", *_read_header(run / f"probes/{name}.csv"), *group) if column in group]
    columns = {column: _files.values(group[column]) for column in dict.fromkeys(order)}
    units = {column: _files.attribute(group[column], "units") for column in columns}
    is_swept = _files.attribute(group.file, "wavemote_format") == "sweep"
    named = [_files.attribute(group, key) for key in ("axis", "solve_axis")]
    axes = tuple(axis for axis in ("run" if is_swept else "", *named, *_PLACES.get(kind, ())) if axis in columns)
    table = Table(name, kind, axes, units, columns)
    if kind == "s_parameters" and not is_swept:
        for path in (run / "probes").glob(f"{name}.s*p"):
            table._touchstone = path.name, path.read_text(encoding="utf-8", errors="replace")
    return table


def _read_probes(file: Any, run: Path) -> _Probes:
    groups = dict(file.get("probes", {}))
    kinds = {name: _files.attribute(group, "kind") for name, group in groups.items()}
    if not all(kinds.values()) and (run / "results.h5").exists():
        # Version 0.1.0 stored no kinds. The program works them out.
        listing = _program.call(["info", str(run)]).output
        kinds |= dict(re.findall(r"^probe (\w+), .*\((\w+)[^(]*\)$", listing, re.MULTILINE))
    return _Probes({name: _read_probe(name, group, kinds[name], run) for name, group in groups.items()})


class Result:
    """A run's folder. The probes are read at once, and the snapshots when they are asked for."""

    folder: Path
    summary: dict[str, Any]
    probes: dict[str, Table]
    series: dict[str, list[Snapshot]]  # "particles", "fields" and the others in snapshots/, if the run has them

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder).absolute()
        self.series = {}
        self._read()

    def _read(self) -> None:
        if not (self.folder / "summary.json").is_file():
            raise CaseError(f"error: {self.folder} is not the folder of a run or a sweep")
        self.summary = _files.read_json(self.folder / "summary.json")
        self.probes = _Probes()
        # A sweep's run may fail before it has any.
        if self.summary["status"] == "finished" or (self.folder / "results.h5").exists():
            with _files.open_hdf5(self.folder / "results.h5") as file:
                self.probes = _read_probes(file, self.folder)
        for name in _SERIES:
            if (index := self.folder / f"snapshots/{name}.hdf.series").exists():
                entries = _files.read_json(index)["files"]
                self.series[name] = [Snapshot(index.parent / entry["name"], entry["time"]) for entry in entries]

    @property
    def snapshots(self) -> list[Snapshot]:
        """Those of the particles, or else of the fields."""
        return next(iter(self.series.values()), [])

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    def __repr__(self) -> str:
        probes = ", ".join(self.probes) or "none"
        return f"<wavemote.{type(self).__name__} in {self.folder}: {self.summary['status']}; probes: {probes}>"

    def _repr_html_(self) -> str | None:
        """The report, in a frame that keeps its styles from the notebook's."""
        if not (path := self.folder / "report.html").is_file():
            return None
        page = html.escape(path.read_text(encoding="utf-8", errors="replace"))
        style = "width: 100%; height: 720px; border: 1px solid #d9dde3; resize: vertical"
        return f'<iframe sandbox="allow-downloads" title="report" style="{style}" srcdoc="{page}"></iframe>'


class SweepResult(Result):
    """A sweep's folder. Its probes have the rows of all finished runs, and the further column `run`."""

    table: Table  # the columns of sweep.csv
    shape: tuple[int, ...]  # to which a column of the table reshapes
    reasons: list[str]  # why each run ended
    convergence: dict[str, dict[str, NDArray[Any]]]  # "order" and "extrapolated", for each collected value

    def _read(self) -> None:
        with _files.open_hdf5(self.folder / "sweep.h5") as file:
            swept, collected = (_files.values(file[f"{part}_names"]).tolist() for part in ("parameter", "collect"))
            datasets = {name: file["parameters"][name] for name in swept}
            axes = tuple(sorted(swept, key=lambda name: int(datasets[name].attrs["axis"])))
            datasets |= {"status": file["runs/status"], **{name: file["collect"][name] for name in collected}}
            columns = {name: _files.values(dataset) for name, dataset in datasets.items()}
            units = {name: _files.attribute(dataset, "units") for name, dataset in datasets.items()}
            states, title = columns["status"].tolist(), str(_files.values(file["title"]))
            self.table = Table(title, "sweep", axes, units, {"run": numpy.arange(len(states)), **columns})
            self.shape = tuple(_files.values(file["shape"]).tolist())
            self.reasons = _files.values(file["runs/reason"]).tolist()
            self.convergence = {
                part: {name: _files.values(dataset) for name, dataset in file["convergence"][part].items()}
                for part in ("order", "extrapolated")
                if f"convergence/{part}" in file
            }
            status = next(state for state in ("running", "stopped", "pending", "failed", "finished") if state in states)
            self.summary = {"title": title, "status": status, "runs": len(states), "finished": states.count("finished")}
            self.probes = _read_probes(file, self._run_folder(states.index("finished") if "finished" in states else 0))

    def _run_folder(self, number: int) -> Path:
        return self.folder / f"runs/{number:04}"

    @cached_property
    def runs(self) -> "_Runs":
        """Each is opened when it is asked for."""
        return _Runs([self._run_folder(number) for number in range(self.summary["runs"])])

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.table[name]

    def to_pandas(self) -> "pandas.DataFrame":
        return self.table.to_pandas()

    def to_xarray(self) -> "xarray.Dataset":
        return self.table.to_xarray()

    def plot(self, *columns: str, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws collected values over the swept ones."""
        return self.table.plot(*columns, ax=ax, **style)


class OptimizationResult(Result):
    """An optimisation's folder. Its probes and snapshots are those of the fresh run of the binary design."""

    history: Table  # the columns of history.csv
    score: float  # NaN until it has finished
    design: NDArray[Any] | None  # indexed [x, y]; None until then

    def _read(self) -> None:
        with _files.open_hdf5(self.folder / "optimization.h5") as file:
            self.history = _read_probes(file, self.folder)["history"]
            self.score = float(file.attrs["score"])
            self.summary = {name: _files.attribute(file, name) for name in ("status", "reason")}
        self.probes, self.design = _Probes(), None
        if self.summary["status"] == "finished":
            final = Result(self.folder / "final")
            self.probes, self.series = final.probes, final.series
            with _files.open_hdf5(self.folder / "design.h5") as file:
                self.design = _files.values(file["data"])


class _Runs(Sequence[Result]):
    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders

    def __len__(self) -> int:
        return len(self._folders)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> "_Runs": ...
    def __getitem__(self, index: int | slice) -> "Result | _Runs":
        return _Runs(self._folders[index]) if isinstance(index, slice) else Result(self._folders[index])


def open(folder: FilePath) -> Result:
    """Opens the folder of any run, or as a `SweepResult` or an `OptimizationResult` one of those."""
    if Path(folder, "optimization.h5").exists():
        return OptimizationResult(folder)
    return SweepResult(folder) if Path(folder, "sweep.h5").exists() else Result(folder)
