# Sedov's blast from a line, in one quadrant. The shock's radius is 1.004 (energy t^2 / rho)^(1/4).
wavemote: 1
title: Sedov blast wave

parameters:
  across: 80
  energy: 1 N                 # per metre of the line, in all four quadrants
  rho: 1 kg/m^3
  spark: 2 m / across         # the width of the Gaussian that holds the energy

domain:
  min: [0, 0]
  max: [1 m, 1 m]

time:
  end: 0.6 s

sph:
  scheme: gas
  adiabatic_index: 1.4
  spacing: 1 m / across
  fluids:
    air:
      where: x > 0
      density: rho
      pressure: 1e-5 Pa + 0.4 * energy * exp(-(x^2 + y^2) / spark^2) / (pi * spark^2)

probes:
  total: {energy: all, every: 10 ms}
  front: {point: [0.4 m, 0.3 m], field: pressure, every: 2 ms}

snapshots:
  every: 60 ms
  fields: [density, pressure, velocity, smoothing_length]
