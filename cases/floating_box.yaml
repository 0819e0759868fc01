# A box of half water's density is let go a tenth of its height too high, bobs, and settles at its draught:
# the probe `box` ends with its centre of mass at the level that the probe `level` reads.
wavemote: 1
title: A floating box

parameters:
  dp: 10 mm
  density: 500 kg/m^3
  lift: 10 mm

domain:
  min: [0, 0]
  max: [0.8 m, 0.4 m]

time:
  end: 4 s

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    tank:
      material: water
      box: {min: [0, 0], max: [0.8 m, 0.2 m]}
  bodies:
    box:
      box: {center: [0.4 m, 0.2 m + lift], size: [0.2 m, 0.1 m]}
      free: {density: density}
  damping_zones:
    left: {box: {min: [0, 0], max: [0.25 m, 0.4 m]}}
    right: {box: {min: [0.55 m, 0], max: [0.8 m, 0.4 m]}}

probes:
  box: {position_of: box, every: 10 ms}
  tilt: {attitude_of: box, every: 10 ms}
  lift: {force_on: box, every: 10 ms}
  level: {surface_height: [0.15 m], every: 10 ms}

snapshots:
  every: 0.1 s
