"""Runs the program as a child process, so that nothing which befalls a run can end or hang the interpreter."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, NamedTuple

import wavemote_native

from ._errors import CaseError, RunError, error_for, warn

_STOPPED = 3
_LOOK_SECONDS = 0.1
# What a launcher or MPI_Init sets, as against the user's choices of MPI's components.
_RANK_VARIABLE = re.compile(r"OMPI_(?!MCA_)|OMPI_MCA_(ess|orte|pmix|initial_wdir|shmem_RUNTIME)|(PMIX|PMI|ORTE|PRTE)_")


class Outcome(NamedTuple):
    status: int
    output: str
    last_note: str


def options(named: Mapping[str, object]) -> Iterator[str]:
    """`wall_time="4h"` is `--wall-time=4h`, True is a flag, and a tuple is a point."""
    for name, value in named.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, (tuple, list)):
            yield f"{flag}={','.join(map(str, value))}"
        elif value is not None and value is not False:
            yield f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"


def _environment() -> dict[str, str]:
    environment = dict(os.environ)
    # If this process is a rank, the child must not take itself for the same rank.
    if any(name in environment for name in ("OMPI_APP_CTX_NUM_PROCS", "PMIX_RANK", "PMI_RANK")):
        environment = {name: value for name, value in environment.items() if not _RANK_VARIABLE.match(name)}
    environment.pop("SLURM_STEP_NUM_TASKS", None)
    # Root is the only user in many containers.
    defaults = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return {**defaults, **environment, "WAVEMOTE_TAG_MESSAGES": "1"}


def _launcher(ranks: int) -> list[str]:
    if isinstance(ranks, bool) or not hasattr(ranks, "__index__") or ranks < 1:
        raise CaseError(f"error: ranks needs a whole number of 1 or more, not {ranks!r}")
    if ranks == 1:
        return []
    mpirun = shutil.which(wavemote_native.mpirun())
    if not mpirun:
        raise RunError("error: several ranks need mpirun. On Debian and Ubuntu: sudo apt-get install openmpi-bin")
    return [mpirun, "-n", str(ranks), "--oversubscribe", "--bind-to", "none", "-x", "WAVEMOTE_TAG_MESSAGES"]


class _Messages:
    """Sorts the child's standard error by the tags of its lines."""

    def __init__(self, log: IO[bytes], restate: Callable[[str], str], listen: Callable[[str, str], None]) -> None:
        self._log, self._restate, self._listen = log, restate, listen
        self._offset = 0
        self.errors: list[str] = []
        self.foreign: list[str] = []
        self.last_note = ""

    def read(self) -> None:
        descriptor = self._log.fileno()
        new = os.pread(descriptor, os.fstat(descriptor).st_size - self._offset, self._offset)
        for raw in new.split(b"\n")[:-1]:
            self._offset += len(raw) + 1
            line = self._restate(raw.decode(errors="replace"))
            tag, _, text = line.partition(" ")
            if tag == "@error":
                self.errors.append(text)
            elif tag == "@warning":
                warn(text)
            elif tag in ("@note", "@progress"):
                self.last_note = text if tag == "@note" else self.last_note
                self._listen(tag[1:], text)
            else:
                self.foreign.append(line)


def _has_ended(child: "subprocess.Popen[bytes]", seconds: float) -> bool:
    try:
        child.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


def _stop(child: "subprocess.Popen[bytes]", is_launcher: bool) -> None:
    """Waits for a checkpoint, unless a further Ctrl-C comes."""
    try:
        if not is_launcher:
            child.send_signal(signal.SIGINT)
            child.wait()
        # mpirun passes only this one on, and only to ranks that have started.
        while child.poll() is None:
            child.send_signal(signal.SIGUSR2)
            _has_ended(child, 1)
    finally:
        child.send_signal(signal.SIGTERM if is_launcher else signal.SIGKILL)
        if not _has_ended(child, 5):
            child.kill()
            child.wait()


def call(
    arguments: Iterable[str],
    ranks: int = 1,
    restate: Callable[[str], str] = str,
    listen: Callable[[str, str], None] = lambda kind, text: None,
) -> Outcome:
    """Raises the program's error. `listen` gets its notes and its progress."""
    launcher = _launcher(ranks)
    # In a session of its own the child gets no signal from the terminal, which would make mpirun kill its ranks.
    follower = [sys.executable, "-I", "-S", wavemote_native.__file__, str(os.getpid())]
    command = [*follower, *launcher, wavemote_native.PROGRAM, *arguments]
    if any("\0" in word for word in command):
        raise CaseError("error: text cannot hold a NUL character")
    # Unlike pipes, files never fill up, and outlast this process.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        messages = _Messages(log, restate, listen)
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=log, env=_environment(), start_new_session=True
        )
        try:
            while not _has_ended(child, _LOOK_SECONDS):
                messages.read()
        except BaseException as cause:
            _stop(child, bool(launcher))
            if isinstance(cause, KeyboardInterrupt):
                messages.read()
                cause.args = ("\n".join(messages.errors) or messages.last_note,)
            raise
        messages.read()
        status = child.returncode
        if messages.errors:
            raise error_for(status, "\n".join(messages.errors))
        # A sweep ends with 1, and no error, if a run of it has failed.
        if status != 0 and not (status in (1, _STOPPED) and messages.last_note):
            end = f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"
            raise RunError("\n".join([f"error: the program {end}", *messages.foreign[-40:]]))
        output.seek(0)
        return Outcome(status, restate(output.read().decode(errors="replace")), messages.last_note)
