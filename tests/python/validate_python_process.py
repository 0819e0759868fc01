"""The package beside others in one process, and over many runs."""

import ctypes
import gc
import itertools
import os
import resource
import sys
from pathlib import Path

import numpy
import pytest
import wavemote
from small_cases import assert_same_bits, box, run_script, tank

USES = {
    "wavemote": "import wavemote, small_cases\n"
    "with wavemote.Simulation(small_cases.box()) as s: s.step(None); s.checkpoint('stepped/checkpoint.h5')",
    "h5py": "import h5py, numpy\nwith h5py.File('own.h5', 'w') as f: f['a'] = numpy.linalg.eigvals(numpy.eye(200))",
    "mpi4py": "from mpi4py import MPI\nassert MPI.COMM_WORLD.allreduce(1) == 1",
}


@pytest.mark.parametrize("order", list(itertools.permutations(USES)), ids="-".join)
def test_any_order_of_imports(runs, order):
    done = run_script("\n".join(USES[name] for name in 2 * order))
    assert (done.returncode, done.stderr) == (0, "")
    assert_same_bits("stepped", runs / "box.out")


def test_an_exception_on_one_rank_hangs_no_other():
    text = """
import os, wavemote, small_cases
with wavemote.Simulation(small_cases.tank()) as simulation:
    1 / int(os.environ["OMPI_COMM_WORLD_RANK"])
    simulation.step(10)
"""
    done = run_script(text, ranks=2)
    assert done.returncode != 0 and "ZeroDivisionError" in done.stderr


class HeapFacts(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "arena chunks fast maps mapped peak fast_free used free top".split()]


def held():
    """Resident memory also moves as the heap fragments, so the bytes in use are the sharper measure."""
    gc.collect()
    ask = ctypes.CDLL(None).mallinfo2
    ask.restype = HeapFacts
    heap = ask()
    return {
        "heap": heap.used + heap.mapped,
        "resident": int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize(),
        "objects": sys.getallocatedblocks(),
        "files": len(os.listdir("/proc/self/fd")),
        "threads": len(os.listdir("/proc/self/task")),
    }


def run_once(case):
    result = wavemote.run(case, "out", overwrite=True, steps=20, set={"report": "none"})
    assert len(result.snapshots[0]["Ez" if "fdtd" in case else "pressure"])
    with pytest.raises(wavemote.CaseError):
        wavemote.check(case, set={"time.end": "1 m"})


def simulate_once(case):
    with wavemote.Simulation(case) as simulation:
        simulation.step(10)
        simulation["fdtd/grid/Ez" if "fdtd" in case else "sph/fluid/velocity"] *= 0.5
        simulation.step(10)
    with pytest.raises(wavemote.CaseError):
        wavemote.Simulation(case, set={"time.end": "1 m"})


@pytest.mark.parametrize("once", [run_once, simulate_once])
def test_200_runs_leak_nothing(once):
    cases = itertools.cycle([tank(), box()])
    for case in itertools.islice(cases, 40):
        once(case)
    marks = [held()]
    for _ in range(5):
        for case in itertools.islice(cases, 40):
            once(case)
        marks.append(held())
    growth = {name: numpy.diff([mark[name] for mark in marks]) for name in marks[0]}
    print(f"{once.__name__}, in each 40 runs: {growth}")
    # A leak shows in each of those, and the growth of a hash table in one.
    assert numpy.median(growth["heap"]) < 40 * 512 and growth["resident"].sum() < 4 * 2**20
    assert growth["objects"].sum() < 1000 and growth["files"].sum() == growth["threads"].sum() == 0
