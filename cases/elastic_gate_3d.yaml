# The rubber gate of elastic_gate.yaml in three dimensions, in an opening that is narrower than the tank.
# With `--set dp=1.1mm` it has a million particles of water.
wavemote: 1
title: An elastic gate in 3-D

parameters:
  dp: 5 mm

domain:
  min: [0, 0, 0]
  max: [0.22 m, 0.1 m, 0.16 m]

time:
  end: 0.4 s

materials:
  rubber: {density: 1100 kg/m^3, youngs_modulus: 10 MPa, poisson_ratio: 0.4}

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: {x: [wall, open], y: wall, z: [wall, open]}
  fluids:
    reservoir:
      material: water
      box: {min: [0, 0, 0], max: [0.1 m, 0.1 m, 0.14 m]}
  bodies:
    dam:
      box: {min: [0.1 m, 0, 0], max: [0.115 m, 0.1 m, 0.16 m]}
      where: z > 0.079 m or abs(y - 0.05 m) > 0.035 m
  solids:
    gate:
      material: rubber
      box: {min: [0.1 m, 0.015 m, 0], max: [0.105 m, 0.085 m, 0.079 m]}
      clamped: {where: z > 0.079 m}

probes:
  tip: {point: [0.1025 m, 0.05 m, 0], field: displacement, riding_on: gate, every: 2 ms}
  root: {point: [0.1 m, 0.05 m, 0.07 m], field: von_mises_stress, riding_on: gate, every: 2 ms}
  level: {surface_height: [0.05 m, 0.05 m], every: 2 ms}

snapshots:
  every: 40 ms
