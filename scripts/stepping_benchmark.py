"""What stepping from Python costs, against taking the same steps in one call.

usage: stepping_benchmark.py CASE [DEVICE]

The ways take turns of 100 steps until the case ends, so that other work on the machine slows them alike.
"""

import sys
import time
from collections.abc import Callable

import wavemote

TURN = 100


def in_one_call(simulation: wavemote.Simulation) -> None:
    simulation.step(TURN)


def one_by_one(simulation: wavemote.Simulation) -> None:
    for _ in range(TURN):
        simulation.step()


def reading_and_writing(simulation: wavemote.Simulation) -> None:
    for _ in range(TURN):
        simulation.step()
        simulation["sph/fluid/velocity"] *= 1


def main(case: str, device: str | None = None) -> None:
    ways: list[Callable[[wavemote.Simulation], None]] = [in_one_call, one_by_one, reading_and_writing]
    simulations = {way: wavemote.Simulation(case, device=device) for way in ways}
    wall, processor = dict.fromkeys(ways, 0.0), dict.fromkeys(ways, 0.0)
    # The first turn compiles kernels.
    for way, simulation in simulations.items():
        way(simulation)
    while not simulations[in_one_call].has_ended:
        for way, simulation in simulations.items():
            began = time.perf_counter(), time.process_time()
            way(simulation)
            wall[way] += time.perf_counter() - began[0]
            processor[way] += time.process_time() - began[1]
    for way, simulation in simulations.items():
        shares = (f"{seconds[way]:.2f} s ({seconds[way] / seconds[in_one_call] - 1:+.1%})" for seconds in (wall, processor))
        print("{:20} {} steps: wall {}, processor {}".format(way.__name__, simulation.steps, *shares))


if __name__ == "__main__":
    main(*sys.argv[1:])
