# A baffle goes through the floor of a tank, and parts two ponds. Neither has any thickness.
wavemote: 1
report: none
parameters: {lean: 15 deg}
domain: {min: [0, 0], max: [0.5 m, 0.3 m]}
time: {end: 1.5 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    high: {material: water, pour: {from: [0.1 m, 0.1 m], level: 0.2 m}}
    low: {material: water, pour: {from: [0.4 m, 0.06 m], level: 0.11 m}}
  bodies:
    tank: {box: {min: [0.053 m, 0.034 m], max: [0.447 m, 0.4 m]}, hollow: 0 mm, where: y < 0.27 m}
    baffle: {box: {center: [0.253 m, 0.14 m], size: [0, 0.26 m / cos(lean)]}, rotate: lean}
probes:
  high: {surface_height: [0.1 m], every: 10 ms}
  low: {surface_height: [0.4 m], every: 10 ms}
  load: {force_on: baffle, every: 10 ms}
snapshots: {every: 1.5 s}
