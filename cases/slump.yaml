# A block of mud slumps until its stress has fallen to the yield stress, and then stays as it is.
# With `--set yield=400Pa` it stands from the start.
wavemote: 1
title: A block of mud slumps

parameters:
  height: 0.1 m
  yield: 150 Pa
  high: 20

domain:
  min: [-2.5 * height, 0]
  max: [2.5 * height, 1.2 * height]

time:
  end: 2 s

materials:
  mud: {density: 1000, yield_stress: yield, consistency: 5}

sph:
  spacing: height / high
  gravity: [0, -9.81 m/s^2]
  boundaries: {y: [no_slip, open]}
  fluids:
    block: {material: mud, box: {min: [-height, 0], max: [height, height]}}

probes:
  outline: {extent: all, every: 10 ms}
  energy: {energy: all, every: 10 ms}

snapshots:
  every: 0.1 s
  fields: [velocity, pressure, shear_rate]
