# Two sheets end in still water. One of them stands on the floor.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.4 m, 0.4 m]}
time: {end: 2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pond: {material: water, where: y < 0.35 m}
  bodies:
    vane: {box: {center: [0.123 m, 0.103 m], size: [0.12 m, 0]}, rotate: 25 deg}
    sill: {box: {center: [0.303 m, 0], size: [0, 0.2 m]}, rotate: 10 deg}
probes:
  on_vane: {force_on: vane, every: 10 ms}
  on_sill: {force_on: sill, every: 10 ms}
snapshots: {every: 2 s}
