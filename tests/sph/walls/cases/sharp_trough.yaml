# A V of sheet, which is one body, holds water.
wavemote: 1
report: none
parameters: {opening: 30 deg, tilt: 7 deg, thickness: 0 mm}
domain: {min: [0, 0], max: [0.35 m, 0.3 m]}
time: {end: 1.2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    filling: {material: water, pour: {from: [0.19 m, 0.2 m], level: 0.24 m}}
  bodies:
    trough:
      polygon:
        - [0.173 m, 0.033 m]
        - [0.173 m + 0.3 m * tan(tilt + opening / 2), 0.333 m]
        - [0.173 m + 0.3 m * tan(tilt - opening / 2), 0.333 m]
      hollow: thickness
      where: y < 0.28 m
probes:
  load: {force_on: trough, every: 10 ms}
