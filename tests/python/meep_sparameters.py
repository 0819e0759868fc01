"""Meep's S-parameters of a layout, as an outside check. Reads the job as JSON, and prints |S| from its first port.

The layout is even in y, and its first port faces -x on y = 0, with a strip of 0.5 by 0.22. Lengths are in micrometres.
"""

import json
import sys

import meep
import numpy

job = json.load(sys.stdin)
meep.verbosity(0)
CELL = 1 / job["resolution"]


def find_waves(low, high, prisms, ports, path):
    """For each port, the amplitudes up and down its axis, over that which goes in."""
    layer = 12 * CELL
    size = 2 * CELL * numpy.ceil((numpy.subtract(high, low) + 2 * layer) / (2 * CELL) - 1e-6)
    middle = low[0] - layer + size[0] / 2

    def plane(port, way):
        center, extent = [*port["center"], 0], [port["span"], port["span"], high[2] - low[2]]
        center[port["axis"]] += port["sign"] * way
        center[1 - port["axis"]] += port["offset"]
        extent[port["axis"]] = 0
        return {"center": meep.Vector3(center[0] - middle, *center[1:]), "size": meep.Vector3(*extent)}

    core, up = meep.Medium(index=job["core"]), meep.Vector3(z=1)
    pulse = meep.GaussianSource(1 / 1.55, fwidth=0.2)
    simulation = meep.Simulation(
        cell_size=meep.Vector3(*size),
        resolution=job["resolution"],
        geometry=[
            meep.Prism([meep.Vector3(x - middle, y, bottom) for x, y in points], top - bottom, up, material=core)
            for points, bottom, top in prisms
        ],
        default_material=meep.Medium(index=job["cladding"]),
        boundary_layers=[meep.PML(layer)],
        sources=[meep.EigenModeSource(pulse, eig_band=1, eig_parity=meep.ODD_Y, **plane(ports[0], 5 * CELL))],
        symmetries=[meep.Mirror(meep.Y, phase=-1), *([meep.Mirror(meep.Z)] if job["is_even_in_z"] else [])],
    )
    frequencies = [1 / wavelength for wavelength in job["wavelengths"]]
    monitors = [simulation.add_mode_monitor(frequencies, meep.ModeRegion(**plane(port, 2 * CELL))) for port in ports]
    simulation.run(until_after_sources=path)
    waves = numpy.array([simulation.get_eigenmode_coefficients(each, [1], eig_tolerance=1e-7).alpha[0] for each in monitors])
    return waves / waves[0, :, :1]


(low, high), ports = job["domain"], job["ports"]
waves = find_waves(low, high, job["prisms"], ports, job["path"])
# Meep's modes are not quite its grid's, so on a coarse one even a straight guide seems to reflect. That is taken off.
start = ports[0]["center"][0]
straight = [(start - 5, -0.25), (start + 5, -0.25), (start + 5, 0.25), (start - 5, 0.25)]
seeming = find_waves(low, [start + 1, *high[1:]], [(straight, -0.11, 0.11)], ports[:1], 30)[0, :, 1]
print("a straight guide seems to reflect", abs(seeming), file=sys.stderr)
waves[0, :, 1] -= seeming
print("result:", json.dumps({port["name"]: abs(wave[:, int(port["sign"] < 0)]).tolist() for port, wave in zip(ports, waves)}))
