# Two sheets with a dry gap between them hold a pond each.
wavemote: 1
report: none
parameters: {gap: 7 mm}
domain: {min: [0, 0], max: [0.3 m, 0.35 m]}
time: {end: 1 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    high: {material: water, box: {min: [0, 0], max: [0.143 m, 0.3 m]}}
    low: {material: water, box: {min: [0.143 m + gap, 0], max: [0.3 m, 0.2 m]}}
  bodies:
    left: {box: {min: [0.143 m, 0], max: [0.143 m, 0.34 m]}}
    right: {box: {min: [0.143 m + gap, 0], max: [0.143 m + gap, 0.34 m]}}
probes:
  on_left: {force_on: left, every: 10 ms}
  on_right: {force_on: right, every: 10 ms}
snapshots: {every: 1 s}
