"""Arrays in a case, as the bytes of the files that the program reads in their place."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import h5py
import numpy
from numpy.typing import NDArray

# The keys under which an array is not a list of numbers.
_GRID_KEYS = ("voxels", "design")
_TABLE_KEYS = ("particles", "index_table", "compare", "rows", "repeat", "displacement", "rotation")
_OPENING_KEYS = ("flow_rate", "speed", "pressure", "static_pressure", "level")
_UNIT = re.compile(r"\s*[(\[].*|$")


class File(NamedTuple):
    content: bytes
    ending: str


def plain(values: Any) -> NDArray[Any]:
    """NumPy alone would drop a mask and give what lies under it."""
    array = numpy.asanyarray(values)
    if not array.dtype.names and numpy.any(getattr(array, "mask", False)):
        raise ValueError("the array has masked values; fill them in or leave them out")
    return numpy.asarray(array)


def as_file(value: Any, keys: tuple[Any, ...]) -> File | None:
    """The file that a value under these keys stands for, if it stands for one."""
    if isinstance(value, bytes):
        return File(value, "")
    if hasattr(value, "columns") and hasattr(value, "iloc"):
        # Columns that were never named are only numbered.
        if list(value.columns) == list(range(len(value.columns))) and not any(value.index.names):
            return as_file(value.to_numpy(), keys)
        frame = value.reset_index() if any(value.index.names) else value
        return _table({str(name): frame[name] for name in frame.columns})
    if isinstance(value, numpy.ndarray) and value.dtype.names:
        return _table({name: value[name] for name in value.dtype.names})
    value = plain(value) if isinstance(value, numpy.ndarray) else value
    names = [key.lower() for key in keys if isinstance(key, str)]
    is_file = names[-1:] == ["file"] and len(names) > 1
    owner = names[-2] if is_file else names[-1] if names else ""
    if owner in _GRID_KEYS and isinstance(value, numpy.ndarray):
        return _grid(value)
    if owner not in _TABLE_KEYS and not (owner in _OPENING_KEYS and names[:2] == ["sph", "openings"]):
        return None
    if isinstance(value, numpy.ndarray) and value.ndim == 2:
        return _table(dict(zip("xyz", value.T))) if owner == "particles" and value.shape[1] <= 3 else _rows(value)
    if isinstance(value, Mapping) and value and "file" not in value and all(map(_is_column, value.values())):
        return _table(value)
    return None


def _is_column(value: object) -> bool:
    return isinstance(value, (list, tuple, range)) or getattr(value, "ndim", 0) > 0


def _grid(array: NDArray[Any]) -> File:
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.create_dataset("data", data=array.view(numpy.uint8) if array.dtype == bool else array, track_times=False)
    return File(content.getvalue(), ".h5")


def _components(columns: Mapping[Any, Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, values in columns.items():
        array = plain(values)
        if array.ndim == 1:
            yield str(name), array
        elif array.ndim == 2 and array.shape[1] <= 3:
            yield from ((_UNIT.sub(rf"_{axis}\g<0>", str(name), count=1), component) for axis, component in zip("xyz", array.T))
        else:
            raise ValueError(f"the column {name!r} needs a number or a vector in each row, but has the shape {array.shape}")


def _table(columns: Mapping[Any, Any]) -> File:
    flat = dict(_components(columns))
    lengths = {name: len(values) for name, values in flat.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")
    return _csv([list(flat), *zip(*(values.tolist() for values in flat.values()))])


def _rows(array: NDArray[Any]) -> File:
    return _csv(array.tolist())


def _csv(rows: list[Any]) -> File:
    text = io.StringIO()
    # Quotes keep a '#' from starting a comment, and the last line says that no row is a spreadsheet's total.
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    text.write("## end of data\n")
    return File(text.getvalue().encode(), ".csv")
