# A closed box of sheet, dry within, is held under water.
wavemote: 1
report: none
parameters: {angle: 0 deg}
domain: {min: [0, 0], max: [0.4 m, 0.35 m]}
time: {end: 1.5 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    sea: {material: water, pour: {from: [0.02 m, 0.02 m], level: 0.3 m}}
  bodies:
    can: {box: {center: [0.203 m, 0.143 m], size: [0.16 m, 0.1 m]}, hollow: 0 mm, rotate: angle}
probes:
  load: {force_on: can, every: 10 ms}
snapshots: {every: 1.5 s}
