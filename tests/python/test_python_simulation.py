"""Stepping in the interpreter's own process."""

import numpy
import pytest
import wavemote
from small_cases import assert_same_bits, box, run_script, tank


def test_single_steps_give_the_bits_of_a_run(runs):
    with wavemote.Simulation(tank()) as simulation:
        while not simulation.has_ended:
            simulation.step()
            simulation["sph/fluid/velocity"] *= 1
        simulation.checkpoint("stepped/checkpoint.h5")
        assert numpy.array_equal(
            simulation.probe("bottom", "pressure"), wavemote.open(runs / "tank.out").probes["bottom"]["pressure"]
        )
    assert_same_bits("stepped", runs / "tank.out")
    with pytest.raises(wavemote.RunError, match="closed"):
        simulation.step()


def test_fields_are_linear_in_what_is_written():
    with wavemote.Simulation(box(), set={"time.end": "60 ns"}) as first, wavemote.Simulation(box()) as second:
        first.step(None)
        second.step(first.steps)
        for name in ("Ez", "Hx", "Hy"):
            second[f"fdtd/grid/{name}"] *= -2
        first.set("time.end", "70 ns")
        first.step(50)
        second.step(50)
        field = first["fdtd/grid/Ez"]
        assert field.shape == (25, 50) and abs(field).max() > 100
        assert second["fdtd/grid/Ez"] == pytest.approx(-2 * field, abs=1e-4 * abs(field).max())
        with pytest.raises(wavemote.CaseError, match=r"has the shape \(25, 50\), not \(50, 25\)"):
            second["fdtd/grid/Ez"] = field.T
        with pytest.raises(wavemote.CaseError, match="no property 'Ez'; choose from: fdtd/grid/"):
            second["Ez"] = 0
        for wrong in ("5 V/m", 1j, numpy.ma.masked_greater(field, 0)):
            with pytest.raises(wavemote.CaseError, match="needs real numbers"):
                second["fdtd/grid/Ez"] = wrong
        second["fdtd/grid/Ez"] = 0
        assert not second["fdtd/grid/Ez"].any()


def test_signals_stay_pythons_and_ctrl_c_leaves_a_long_step():
    done = run_script(
        """
import os, signal, threading, wavemote, small_cases
def caught():
    return [line for line in open("/proc/self/status") if line.startswith("SigCgt")][0]
heard = []
for number in (signal.SIGUSR1, signal.SIGTERM, signal.SIGQUIT):
    signal.signal(number, lambda number, frame: heard.append(number))
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_IGN)
simulation = wavemote.Simulation(small_cases.box(), set={"time.end": "1 s", "probes": {}})
simulation.step()
assert not int(caught().split()[1], 16) & 1 << signal.SIGHUP - 1
for number in (signal.SIGUSR1, signal.SIGQUIT, signal.SIGTERM):
    signal.raise_signal(number)
assert len(heard) == 3, heard
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    simulation.step(None)
except KeyboardInterrupt:
    simulation.step()
    print("went on")
"""
    )
    assert (done.stdout, done.stderr, done.returncode) == ("went on\n", "", 0)


def test_ranks_of_mpi4py_give_the_same_bits(runs):
    done = run_script(
        """
from mpi4py import MPI
import wavemote, small_cases
world = MPI.COMM_WORLD
for name, communicator in (("both", world), (f"own{world.rank}", world.Split(world.rank))):
    with wavemote.Simulation(small_cases.box(), communicator) as simulation:
        simulation.step(None)
        simulation.checkpoint(f"{name}/checkpoint.h5")
assert "1 partition" in wavemote.check(small_cases.box())
""",
        ranks=2,
    )
    assert done.returncode == 0, done.stderr
    for name in ("both", "own0", "own1"):
        assert_same_bits(name, runs / "box.out")
