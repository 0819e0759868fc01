# A slanted tap pours warm water into a tank, while a pump takes as much through a drain in the floor.
wavemote: 1
title: A tap and a drain

parameters:
  dp: 15 mm
  flow: 0.004 m^3/s

domain:
  min: [0, 0, -5 * dp]
  max: [0.6 m, 0.3 m, 0.45 m]

time:
  end: 3 s

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: {x: wall, y: wall, z: [wall, open]}
  heat:
    temperature: {tank: 288 K, tap: 313 K, drain: 288 K}
  fluids:
    tank:
      material: water
      box: {min: [0, 0, 0], max: [0.6 m, 0.3 m, 0.12 m]}
  bodies:
    floor:
      box: {min: [0, 0, -5 * dp], max: [0.6 m, 0.3 m, 0]}
  openings:
    tap:
      sphere: {center: [0.15 m, 0.12 m, 0.3 m], radius: 35 mm}
      direction: [2, 0.5, -1]
      flow_rate: flow
    drain:
      cylinder: {from: [0.48 m, 0.15 m, -10 mm], to: [0.48 m, 0.15 m, 10 mm], radius: 50 mm}
      direction: [0, 0, 1]
      flow_rate: -flow

probes:
  tap: {flow_through: tap, every: 20 ms}
  drain: {flow_through: drain, every: 20 ms}
  warmth: {heat: all, every: 20 ms}

snapshots:
  every: 0.1 s
