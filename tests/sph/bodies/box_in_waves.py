"""Linear potential flow about the floating box of validate_bodies.c, by constant boundary elements.

Prints the natural period of roll, and the roll in waves 0.1 m high that the drifting box meets every 1.3 s.
"""

import numpy as np

GRAVITY, DENSITY, DEPTH, AMPLITUDE = 9.81, 1000, 0.4, 0.05
WIDTH, HEIGHT, DRAUGHT, REACH = 0.3, 0.2, 0.1, 1.5
MASS = DENSITY * WIDTH * DRAUGHT
INERTIA = MASS * (WIDTH**2 + HEIGHT**2) / 12
METACENTRE = WIDTH**2 / (12 * DRAUGHT) - DRAUGHT / 2  # above the centre of mass, which is at the waterline

# Anticlockwise around the water: each corner, with the kind and the number of panels up to the next.
OUTLINE = [
    (-REACH - 1j * DEPTH, "bed", 100),
    (REACH - 1j * DEPTH, "end", 30),
    (REACH, "surface", 120),
    (WIDTH / 2, "hull", 25),
    (WIDTH / 2 - 1j * DRAUGHT, "hull", 70),
    (-WIDTH / 2 - 1j * DRAUGHT, "hull", 25),
    (-WIDTH / 2, "surface", 120),
    (-REACH, "end", 30),
]
sides = zip(OUTLINE, np.roll([corner for corner, _, _ in OUTLINE], -1))
starts = np.concatenate([np.linspace(corner, end, count, endpoint=False) for (corner, _, count), end in sides])
kinds = np.concatenate([[kind] * count for _, kind, count in OUTLINE])
panels = np.roll(starts, -1) - starts
centres, lengths = starts + panels / 2, abs(panels)
normals = -1j * panels / lengths
hull = kinds == "hull"
modes = np.column_stack([normals.real, normals.imag, (centres.conj() * normals).imag]) * hull[:, None]

# The integrals of log r and of its normal derivative over each panel, from each centre.
local = (starts[None] - centres[:, None]) * lengths / panels
near, far, offset = local.real, local.real + lengths, -local.imag
angles = np.arctan2(offset * lengths, offset**2 + near * far)
np.fill_diagonal(angles, 0)
sources = far * np.log(np.hypot(far, offset)) - near * np.log(np.hypot(near, offset)) - lengths + offset * angles
dipoles = angles - np.pi * np.eye(len(lengths))


def roll_in_degrees(period, inertia=INERTIA):
    omega, k = 2 * np.pi / period, 1.0
    for _ in range(100):
        k = np.sqrt(k * omega**2 / (GRAVITY * np.tanh(k * DEPTH)))
    wave = -1j * GRAVITY * AMPLITUDE / omega * np.exp(1j * k * centres.real) / np.cosh(k * DEPTH)
    above_bed = k * (centres.imag + DEPTH)
    inflow = k * wave * (1j * np.cosh(above_bed) * normals.real + np.sinh(above_bed) * normals.imag)
    robin = omega**2 / GRAVITY * (kinds == "surface") + 1j * k * (kinds == "end")
    potentials = np.linalg.solve(dipoles - sources * robin, sources @ np.column_stack([modes, -inflow * hull]))
    loads = DENSITY * (modes * lengths[:, None]).T
    force = 1j * omega * loads @ (potentials[:, 3] + wave * np.cosh(above_bed))
    masses = np.diag([MASS, MASS, inertia]) + loads @ potentials[:, :3]
    stiffness = np.diag([0, DENSITY * GRAVITY * WIDTH, MASS * GRAVITY * METACENTRE])
    return np.degrees(abs(np.linalg.solve(stiffness - omega**2 * masses, force)[2]))


print(f"natural period {max(np.arange(1.5, 1.6, 0.002), key=roll_in_degrees):.3f} s")
print(f"roll {roll_in_degrees(1.3):.2f} deg; with a tenth less inertia {roll_in_degrees(1.3, 0.9 * INERTIA):.2f} deg")
