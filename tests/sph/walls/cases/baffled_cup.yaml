# A baffle cuts through a round cup, and water stands on one side. Neither has any thickness.
wavemote: 1
report: none
domain: {min: [0, 0, 0], max: [0.24 m, 0.24 m, 0.2 m]}
time: {end: 0.4 s}
sph:
  spacing: 10 mm
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: open
  fluids:
    tea: {material: water, pour: {from: [0.08 m, 0.12 m, 0.08 m], level: 0.13 m}}
  bodies:
    cup:
      cylinder: {from: [0.121 m, 0.123 m, 0.033 m], to: [0.121 m, 0.123 m, 0.3 m], radius: 0.08 m}
      hollow: 0 mm
      where: z < 0.17 m
    baffle: {box: {center: [0.121 m, 0.123 m, 0.1 m], size: [0, 0.2 m, 0.16 m]}, rotate: [0 deg, 0 deg, 25 deg]}
probes:
  on_cup: {force_on: cup, every: 10 ms}
  on_baffle: {force_on: baffle, every: 10 ms}
snapshots: {every: 0.4 s}
