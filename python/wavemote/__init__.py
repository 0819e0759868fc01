"""Simulates particles (SPH) and electromagnetic fields (FDTD). The manual's page is docs/python.md."""

from importlib import metadata

import wavemote_native

from . import gdsfactory
from ._commands import check, gradient, optimize, preview, resume, run, sweep
from ._errors import CaseError, CaseWarning, RunError
from ._results import OptimizationResult, Result, SweepResult, open
from ._simulation import Simulation
from ._snapshots import Snapshot
from ._tables import Table

wavemote_native.require_libraries()
__version__ = metadata.version("wavemote")

__all__ = [
    "CaseError",
    "CaseWarning",
    "OptimizationResult",
    "Result",
    "RunError",
    "Simulation",
    "Snapshot",
    "SweepResult",
    "Table",
    "check",
    "gdsfactory",
    "gradient",
    "open",
    "optimize",
    "preview",
    "resume",
    "run",
    "sweep",
]
