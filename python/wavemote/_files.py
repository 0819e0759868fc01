"""Reading what the program stores."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy
from numpy.typing import NDArray

from ._errors import CaseError

_VERSION = 1  # of results, snapshots and sweeps


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except CaseError:
        raise
    except (OSError, KeyError, ValueError) as error:
        raise CaseError(f"error: cannot read {path}: {error}") from error


def read_json(path: Path) -> Any:
    with _reading(path):
        return json.loads(path.read_text(encoding="utf-8", errors="replace"))


@contextlib.contextmanager
def open_hdf5(path: Path) -> Iterator[Any]:
    # The program replaces files whole, so they need no lock, which some file systems refuse.
    with _reading(path), h5py.File(path, "r", locking=False) as file:
        if file.attrs["wavemote_format_version"] > _VERSION:
            raise CaseError(f"error: {path} was written by a later version of Wavemote")
        yield file


def attribute(item: Any, name: str) -> str:
    value = item.attrs.get(name, "")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def values(dataset: Any) -> NDArray[Any]:
    is_text = dataset.dtype.kind in "SO"
    return numpy.array(dataset.asstr("utf-8", "replace")[()], dtype=str) if is_text else numpy.asarray(dataset[()])
