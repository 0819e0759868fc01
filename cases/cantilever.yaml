# A rubber plate, clamped at one end, swings in its first mode (Gray, Monaghan and Swift 2001). There is no fluid.
# Thin-plate theory gives a period of 0.254 s.
wavemote: 1
title: A swinging cantilever

parameters:
  dp: 5 mm
  length: 0.2 m
  thickness: 0.02 m
  tip_speed: 0.3 m/s
  k: 1.875 / length

domain:
  min: [-0.02 m, -0.05 m]
  max: [0.23 m, 0.05 m]

time:
  end: 0.8 s

materials:
  rubber: {density: 1000 kg/m^3, youngs_modulus: 2 MPa, poisson_ratio: 0.3975}

sph:
  spacing: dp
  boundaries: open
  solids:
    plate:
      material: rubber
      box: {min: [-0.02 m, -thickness / 2], max: [length, thickness / 2]}
      clamped: {where: x < 0}
      velocity: [0, tip_speed / 2 * (cosh(k * x) - cos(k * x) - 0.7341 * (sinh(k * x) - sin(k * x)))]

probes:
  tip: {point: [length, 0], field: displacement, riding_on: plate}
  root: {point: [0.02 m, thickness / 2], field: stress, riding_on: plate}

snapshots:
  every: 20 ms
