# A solid triangle is held in still water. Its corners are thin walls.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.35 m, 0.35 m]}
time: {end: 2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pond: {material: water, pour: {from: [0.3 m, 0.22 m], level: 0.27 m}}
  bodies:
    wedge: {polygon: [[0.053, 0.062], [0.253, 0.091], [0.072, 0.171]]}
probes:
  load: {force_on: wedge, every: 10 ms}
snapshots: {every: 2 s}
