# A V of sheet, dry within, is held in still water.
wavemote: 1
report: none
parameters: {opening: 30 deg, tilt: 7 deg}
domain: {min: [0, 0], max: [0.4 m, 0.3 m]}
time: {end: 1.5 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    sea: {material: water, pour: {from: [0.02 m, 0.02 m], level: 0.233 m}}
  bodies:
    keel:
      polygon:
        - [0.173 m, 0.083 m]
        - [0.173 m + 0.25 m * tan(tilt + opening / 2), 0.333 m]
        - [0.173 m + 0.25 m * tan(tilt - opening / 2), 0.333 m]
      hollow: 0 mm
      where: y < 0.28 m
probes:
  load: {force_on: keel, every: 10 ms}
snapshots: {every: 1.5 s}
