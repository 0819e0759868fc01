"""The calls of wavemote.h, and the MPI that they run on."""

import atexit
import ctypes
import functools
import sys
import threading
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import TYPE_CHECKING

import wavemote_native

from ._errors import CaseError, RunError, error_for

if TYPE_CHECKING:
    from mpi4py.MPI import Comm


class Array(ctypes.Structure):
    _fields_ = [
        ("values", POINTER(c_double)),
        ("count", c_size_t),
        ("size", c_size_t * 3),
        ("components", c_int),
        ("unit", c_char_p),
    ]


# The result, and then the arguments. Open MPI's communicators are pointers.
_SIGNATURES = {
    "wavemote_error": (c_char_p,),
    "wavemote_start_mpi": (c_int, c_void_p, c_void_p),
    "wavemote_end_mpi": (None,),
    "wavemote_prepare_process": (None,),
    "wavemote_open": (c_int, c_void_p, c_char_p, c_char_p, POINTER(c_void_p)),
    "wavemote_close": (None, c_void_p),
    "wavemote_set": (c_int, c_void_p, c_char_p, c_char_p),
    "wavemote_step": (c_int, c_void_p, c_int64),
    "wavemote_steps": (c_int64, c_void_p),
    "wavemote_time": (c_double, c_void_p),
    "wavemote_has_ended": (c_int, c_void_p),
    "wavemote_warnings": (c_char_p, c_void_p),
    "wavemote_read": (c_int, c_void_p, c_char_p, POINTER(Array)),
    "wavemote_write": (c_int, c_void_p, c_char_p, c_void_p, c_size_t),
    "wavemote_probe": (c_int, c_void_p, c_char_p, c_char_p, POINTER(Array)),
    "wavemote_checkpoint": (c_int, c_void_p, c_char_p),
    "MPI_Initialized": (c_int, POINTER(c_int)),
    "MPI_Finalized": (c_int, POINTER(c_int)),
    "MPI_Comm_size": (c_int, c_void_p, POINTER(c_int)),
}

# The library serves one thread at a time, and ctypes lets the others run during a call.
lock = threading.RLock()


@functools.cache
def load() -> ctypes.CDLL:
    """Its symbols stay local, so its HDF5 and LAPACK do not meet those of h5py and NumPy."""
    library = ctypes.CDLL(wavemote_native.library(), ctypes.RTLD_LOCAL)
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


def last_error() -> str:
    return str(load().wavemote_error().decode(errors="replace"))


def _ask(name: str, *arguments: object) -> int:
    answer = c_int()
    getattr(load(), name)(*arguments, byref(answer))
    return answer.value


def has_mpi_ended() -> bool:
    return bool(_ask("MPI_Finalized"))


def count_ranks(communicator: int) -> int:
    return _ask("MPI_Comm_size", communicator)


def _address(name: str) -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(load(), name))


def _end_mpi() -> None:
    # MPI would wait for the other ranks, which wait for this one. If it is not ended, mpirun ends them.
    has_failed = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
    if not has_mpi_ended() and not (has_failed and count_ranks(_address("ompi_mpi_comm_world")) > 1):
        load().wavemote_end_mpi()


def start_mpi(communicator: "Comm | None") -> int:
    """Starts MPI unless another has, and gives the communicator's handle."""
    library, world = load(), _address("ompi_mpi_comm_world")
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi and mpi._handleof(mpi.COMM_WORLD) != world:
        raise RunError(
            "error: mpi4py uses another MPI library than Wavemote; build it against Wavemote's Open MPI with: "
            "pip install --force-reinstall --no-binary mpi4py mpi4py"
        )
    if communicator is not None and not (mpi and isinstance(communicator, mpi.Intracomm)):
        raise CaseError(f"error: the communicator must be an Intracomm of mpi4py, not {communicator!r}")
    if _ask("MPI_Initialized"):
        library.wavemote_prepare_process()
    else:
        status = library.wavemote_start_mpi(None, None)
        if status != 0:
            raise error_for(status, last_error())
        atexit.register(_end_mpi)
    return int(mpi._handleof(communicator)) if mpi and communicator is not None else world
