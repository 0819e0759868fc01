# A tank that is turned with gravity, and shifted against the lattice.
wavemote: 1
report: none
parameters:
  angle: 20 deg
  shift: 0.3                  # in spacings
  thickness: 30 mm
  along: (x - shift * 10 mm) * cos(angle) + (y - 0.7 * shift * 10 mm) * sin(angle)
  above: (y - 0.7 * shift * 10 mm) * cos(angle) - (x - shift * 10 mm) * sin(angle)
  inside: abs(along) < 0.122 m and above > 0
domain: {min: [-0.3 m, -0.2 m], max: [0.2 m, 0.3 m]}
time: {end: 0.8 s}
sph:
  spacing: 10 mm
  gravity: [9.81 m/s^2 * sin(angle), -9.81 m/s^2 * cos(angle)]
  boundaries: open
  fluids:
    filling: {material: water, where: inside and above < 0.144 m}
  bodies:
    tank: {where: abs(along) < 0.122 m + thickness and -thickness < above < 0.2 m and not inside}
probes:
  load: {force_on: tank, every: 10 ms}
  motion: {energy: all, every: 10 ms}
  level: {surface_height: [-0.03 m], every: 10 ms}
