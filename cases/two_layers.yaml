# Oil on water. With `--set tilt=0` the layers stay at rest; otherwise their interface sloshes with the period
# 2 pi / sqrt(g k (rho_water - rho_oil) tanh(k depth) / (rho_water + rho_oil)), where k = pi / width.
wavemote: 1
title: Two layers under a lid

parameters:
  width: 0.4 m
  depth: 0.15 m               # of each layer
  tilt: 20 mm
  light: 700 kg/m^3
  deep: 20

domain:
  min: [0, 0]
  max: [width, 2 * depth]

time:
  end: 4 s

materials:
  oil: {density: light, kinematic_viscosity: 2e-5 m^2/s}

sph:
  spacing: depth / deep
  gravity: [0, -9.81 m/s^2]
  fluids:
    upper: {material: oil, where: y > 0}
    lower: {material: water, where: y < depth + tilt * cos(pi * x / width)}

probes:
  floor: {point: [width / 2, 0], field: pressure, every: 10 ms}
  exchange: {flow_rate: {x: width / 2, y: [0, depth]}, every: 10 ms}

snapshots:
  every: 0.1 s
