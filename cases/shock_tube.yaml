# Sod's shock tube (J. Comput. Phys. 27, 1978, 1): a rarefaction, a contact and a shock, all known exactly.
wavemote: 1
title: Sod's shock tube

parameters:
  along: 400

domain:
  min: [-0.5, 0]
  max: [0.5, 16 / along]

time:
  end: 0.2

sph:
  scheme: gas
  adiabatic_index: 1.4
  spacing: 1 / along
  boundaries: {x: wall, y: periodic}
  fluids:
    driver: {where: x < 0, density: 1, pressure: 1}
    driven: {where: x > 0, density: 0.125, pressure: 0.1}

probes:
  energy: {energy: all, every: 5 ms}
  passing: {point: [0.15, 0], field: density, every: 1 ms}

snapshots:
  every: 20 ms
  fields: [density, pressure, velocity, thermal_energy, smoothing_length]
