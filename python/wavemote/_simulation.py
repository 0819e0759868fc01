"""A case that is stepped in this process."""

import operator
import os
import time
import weakref
from collections.abc import Mapping
from ctypes import byref, c_void_p
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _library
from ._case import Case, FilePath, StagedCase
from ._errors import CaseError, RunError, error_for, warn

if TYPE_CHECKING:
    from mpi4py.MPI import Comm

_CALL_SECONDS = 0.1  # Python hears Ctrl-C only between calls
_MOST_STEPS = 2**63 - 1


def _encode(text: FilePath) -> bytes:
    if b"\0" in (encoded := os.fsencode(text)):
        raise CaseError("error: text cannot hold a NUL character")
    return encoded


def _release(handle: c_void_p) -> None:
    with _library.lock:
        if not _library.has_mpi_ended():
            _library.load().wavemote_close(handle)
        handle.value = None


def _shape_of(name: str, array: _library.Array) -> tuple[int, ...]:
    x, y, z = array.size
    points = ((z, y, x) if z > 1 else (y, x)) if name.startswith("fdtd/") else (x,)
    shape = (*points, array.components) if array.components > 1 else points
    return ((array.count,) if array.count > 1 else ()) if name.startswith("sph/bodies/") else shape


def _copy(array: _library.Array) -> NDArray[numpy.float64]:
    return numpy.ctypeslib.as_array(array.values, (array.count,)).copy() if array.count else numpy.empty(0)


class Simulation:
    """A case file, a dict or a checkpoint, on the ranks of an mpi4py communicator; by default on all.

    Every rank must make the same calls with the same arguments. `simulation[name]` reads or writes a property.
    """

    def __init__(
        self,
        case: Case,
        communicator: "Comm | None" = None,
        *,
        set: Mapping[str, object] | None = None,
        device: str | int | None = None,
    ) -> None:
        self._library = _library.load()
        self._handle = c_void_p()
        self._shapes: dict[str, tuple[int, ...]] = {}
        self._warnings = b""
        self._steps_per_call = 1
        self._case = StagedCase(case, set)
        try:
            with _library.lock:
                ranks = _library.start_mpi(communicator)
                spec = None if device is None else _encode(str(device))
                self._require(self._library.wavemote_open(ranks, _encode(self._case.path), spec, byref(self._handle)))
                self._is_alone = _library.count_ranks(ranks) == 1
            # Closing is collective, so with several ranks it cannot be left to the garbage collector.
            if self._is_alone:
                weakref.finalize(self, _release, self._handle).atexit = False
            for name, value in self._case.overrides:
                self._call("wavemote_set", _encode(name), _encode(value))
            self._call("wavemote_step", 0)
        except BaseException as error:
            self.__exit__(type(error))
            raise

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        # Only the library's own errors are sure to reach all ranks.
        if kind is None or not self._handle or self._is_alone or issubclass(kind, (CaseError, RunError)):
            self.close()

    def close(self) -> None:
        _release(self._handle)
        self._case.close()

    @property
    def steps(self) -> int:
        return int(self._ask("wavemote_steps"))

    @property
    def time(self) -> float:
        return float(self._ask("wavemote_time"))

    @property
    def has_ended(self) -> bool:
        return bool(self._ask("wavemote_has_ended"))

    def step(self, count: int | None = 1) -> None:
        """Takes `count` steps, or fewer if the case ends. None takes all that are left."""
        left = _MOST_STEPS if count is None else max(min(operator.index(count), _MOST_STEPS), -_MOST_STEPS)
        # Ranks would not agree on pieces that follow from their clocks.
        while self._is_alone and left > self._steps_per_call and not self.has_ended:
            began, piece = time.monotonic(), self._steps_per_call
            self._call("wavemote_step", piece)
            left -= piece
            self._steps_per_call = max(int(piece * _CALL_SECONDS / max(time.monotonic() - began, _CALL_SECONDS / 4)), 1)
        self._call("wavemote_step", left)

    def set(self, name: str, value: object) -> None:
        """Changes `time.end`. All else is set when the simulation is opened."""
        self._call("wavemote_set", _encode(name), _encode(self._case.text(value, name)))

    def __getitem__(self, name: str) -> NDArray[numpy.float64]:
        """A copy, in SI: a row for each particle in order of id, or a grid indexed [z, y, x], in 2-D [y, x]."""
        array = _library.Array()
        with _library.lock:
            self._call("wavemote_read", _encode(name), byref(array))
            self._shapes[name] = _shape_of(name, array)
            return _copy(array).reshape(self._shapes[name])

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        """The values are broadcast as by NumPy."""
        try:
            array = _arrays.plain(values).astype(numpy.float64, casting="same_kind", copy=False)
        except (TypeError, ValueError) as error:
            raise CaseError(f"error: '{name}' needs real numbers, in SI: {error}") from None
        # The library only counts the values, and so would take a transposed array.
        if array.shape != self._shapes.get(name):
            shape = self[name].shape
            try:
                array = numpy.broadcast_to(array, shape)
            except ValueError:
                raise CaseError(f"error: '{name}' has the shape {shape}, not {array.shape}") from None
        flat = numpy.ascontiguousarray(array)
        self._call("wavemote_write", _encode(name), flat.ctypes.data, flat.size)

    def probe(self, name: str, column: str) -> NDArray[numpy.float64]:
        """One column of a probe, with a value for each row so far."""
        array = _library.Array()
        with _library.lock:
            self._call("wavemote_probe", _encode(name), _encode(column), byref(array))
            return _copy(array)

    def checkpoint(self, path: FilePath) -> None:
        """Writes a file that `Simulation` opens. As DIR/checkpoint.h5 it also serves `resume(DIR)`."""
        self._call("wavemote_checkpoint", _encode(path))

    def _ask(self, function: str, *arguments: object) -> Any:
        with _library.lock:
            if not self._handle:
                raise RunError("error: the simulation is closed")
            return getattr(self._library, function)(self._handle, *arguments)

    def _require(self, status: int) -> None:
        if status != 0:
            raise error_for(status, self._case.restate(_library.last_error()))

    def _call(self, function: str, *arguments: object) -> None:
        with _library.lock:
            if _library.has_mpi_ended():
                raise RunError("error: MPI has ended already")
            self._require(self._ask(function, *arguments))
            known, self._warnings = len(self._warnings), self._library.wavemote_warnings(self._handle)
        for line in self._warnings[known:].splitlines():
            warn(self._case.restate(line.decode(errors="replace")))
