"""The program's commands, as functions."""

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _files, _program
from ._case import Case, FilePath, StagedCase
from ._errors import warn
from ._progress import Bar, Progress
from ._results import OptimizationResult, Result, SweepResult
from ._results import open as open_folder

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Devices = str | int | Sequence[str | int] | None
Overrides = Mapping[str, object] | None


def _stage(case: Case, overrides: Overrides, ranks: int) -> StagedCase:
    # Ranks on other hosts see the working directory, but seldom this host's temporary one.
    return StagedCase(case, overrides, "." if ranks != 1 and os.access(".", os.W_OK) else None)


def _words(command: str, case: StagedCase | FilePath, device: Devices, **named: object) -> list[str]:
    devices = [] if device is None else [device] if isinstance(device, (str, int)) else device
    words = [command, *(f"--device={spec}" for spec in devices), *_program.options(named)]
    if isinstance(case, StagedCase):
        return [*words, *(f"--set={name}={value}" for name, value in case.overrides), "--", case.path]
    return [*words, "--", os.fspath(case)]


@contextlib.contextmanager
def _output_folder(case: Case, output: FilePath | None, reuses: bool) -> Iterator[FilePath]:
    """A dict has no name, so by default each of its runs claims a folder that is still free."""
    if output is not None:
        yield output
    elif not isinstance(case, Mapping):
        yield Path(case).stem + ".out"
    elif reuses:
        yield "case.out"
    else:
        for number in itertools.count(1):
            folder = "case.out" if number == 1 else f"case-{number}.out"
            with contextlib.suppress(FileExistsError):
                os.mkdir(folder)
                break
        try:
            yield folder
        finally:
            # Bad input leaves it empty.
            with contextlib.suppress(OSError):
                os.rmdir(folder)


def _follow(words: list[str], ranks: int, progress: Progress, restate: Callable[[str], str] = str) -> _program.Outcome:
    bar = Bar(progress)
    outcome = None
    try:
        outcome = _program.call(words, ranks, restate, bar.listen)
    finally:
        bar.close(outcome is not None and outcome.status == 0, outcome.last_note if outcome else "")
    return outcome


def _in_seconds(wall_time: str | float | None) -> str | None:
    return wall_time if wall_time is None or isinstance(wall_time, str) else f"{wall_time}s"


def run(
    case: Case,
    output: FilePath | None = None,
    *,
    ranks: int = 1,
    set: Overrides = None,
    device: Devices = None,
    steps: int | None = None,
    wall_time: str | float | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress = True,
) -> Result:
    """Runs a case file, or a dict with its keys, as `wavemote run` does.

    Ctrl-C stops it with a checkpoint. `progress` may be a function, which gets the share that is done and a line of text.
    """
    with _stage(case, set, ranks) as staged, _output_folder(case, output, resume or overwrite) as folder:
        limits = {"steps": steps, "wall_time": _in_seconds(wall_time)}
        words = _words("run", staged, device, output=folder, resume=resume, overwrite=overwrite, **limits)
        _follow(words, ranks, progress, staged.restate)
        return Result(folder)


def resume(
    folder: FilePath,
    *,
    end: str | float | None = None,
    ranks: int = 1,
    device: Devices = None,
    steps: int | None = None,
    wall_time: str | float | None = None,
    progress: Progress = True,
) -> Result:
    """Continues a run or an optimisation from its folder, or extends a run to a new `end`."""
    _follow(_words("resume", folder, device, end=end, steps=steps, wall_time=_in_seconds(wall_time)), ranks, progress)
    return open_folder(folder)


def sweep(
    case: Case,
    output: FilePath | None = None,
    *,
    ranks: int = 1,
    set: Overrides = None,
    device: Devices = None,
    ranks_per_run: int | None = None,
    runs_at_once: int | None = None,
    shard: str | None = None,
    wall_time: str | float | None = None,
    overwrite: bool = False,
    reports: bool = False,
    progress: Progress = True,
) -> SweepResult:
    """Runs the case's `sweep` section, as `wavemote sweep` does. Each run that fails gives a warning."""
    with _stage(case, set, ranks) as staged, _output_folder(case, output, overwrite) as folder:
        sharing = {"ranks_per_run": ranks_per_run, "runs_at_once": runs_at_once, "shard": shard}
        files = {"output": folder, "overwrite": overwrite, "reports": reports}
        _follow(
            _words("sweep", staged, device, wall_time=_in_seconds(wall_time), **sharing, **files), ranks, progress, staged.restate
        )
        result = SweepResult(folder)
        for number, status in enumerate(result.table["status"]):
            if status == "failed":
                warn(f"run {number} failed: {staged.restate(result.reasons[number])}")
        return result


def optimize(
    case: Case,
    output: FilePath | None = None,
    *,
    ranks: int = 1,
    set: Overrides = None,
    device: Devices = None,
    wall_time: str | float | None = None,
    overwrite: bool = False,
    progress: Progress = True,
) -> OptimizationResult:
    """Finds the design that does best by the case's `optimize` section, as `wavemote optimize` does."""
    with _stage(case, set, ranks) as staged, _output_folder(case, output, overwrite) as folder:
        words = _words("optimize", staged, device, output=folder, overwrite=overwrite, wall_time=_in_seconds(wall_time))
        _follow(words, ranks, progress, staged.restate)
        return OptimizationResult(folder)


def gradient(
    case: Case, design: ArrayLike | None = None, *, ranks: int = 1, set: Overrides = None, device: Devices = None
) -> tuple[float, NDArray[Any]]:
    """The objective of the case's `optimize` section, and its derivative by each pixel.

    `design` has values from 0 to 1, indexed [x, y], in place of the case's own.
    """
    pixels = {} if design is None else {"design.value": "none", "design.file": numpy.asanyarray(design)}
    with _stage(case, {**(set or {}), **pixels}, ranks) as staged, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "gradient.h5")
        _program.call(_words("gradient", staged, device, output=path), ranks, staged.restate)
        with _files.open_hdf5(path) as file:
            return float(file["data"].attrs["objective"]), _files.values(file["data"])


def check(case: Case, *, ranks: int = 1, set: Overrides = None, device: Devices = None) -> str:
    """Validates a case, and gives its sizes, memory, time step and schedule, as `wavemote check` does."""
    with _stage(case, set, ranks) as staged:
        return _program.call(_words("check", staged, device), ranks, staged.restate).output


def preview(case: Case, *, set: Overrides = None, ax: "Axes | None" = None, **view: object) -> "Axes":
    """Shows the set-up with matplotlib. `view` takes `slice`, `view`, `box` and `width`, as `check --preview` does."""
    from . import _plots

    with _stage(case, set, 1) as staged:
        return _plots.show_picture(lambda path: _words("check", staged, None, preview=path, **view), ax, staged.restate)
