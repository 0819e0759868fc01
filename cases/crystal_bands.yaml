wavemote: 1
title: The bands of a square lattice of dielectric rods

parameters:
  period: 1 um
  radius: 0.2 * period
  place: 0.5                  # 0, 1, 2 and 3 are the points Gamma, X, M and Gamma

domain:
  min: [-period / 2, -period / 2]
  max: [period / 2, period / 2]

time:
  end: 200 * period / c0

materials:
  alumina: {permittivity: 8.9}

fdtd:
  spacing: period / 48
  boundaries: periodic
  bloch: {path: [[0, 0], [0.5, 0], [0.5, 0.5], [0, 0]], at: place}
  bodies:
    rod: {material: alumina, circle: {center: [0, 0], radius: radius}}
  sources:
    kick:
      dipole: [0.13 * period, 0.07 * period]
      field: Ez
      pulse: {frequency: [0.02 * c0 / period, 0.8 * c0 / period]}

probes:
  modes:
    resonances: [0.13 * period, 0.07 * period]
    field: Ez
    frequency: [0.02 * c0 / period, 0.8 * c0 / period]

sweep:
  grid:
    place: {from: 0.125, to: 2.875, count: 23}
  collect:                    # in units of c0 / period
    band_1: nth(modes.frequency, 1) * period / c0
    band_2: nth(modes.frequency, 2) * period / c0
