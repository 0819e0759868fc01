# A weightless drop of water is stretched, and rings with Rayleigh's period 2 pi sqrt(density radius^3 / 6 tension),
# which is 9.7 ms. Its pressure is tension / radius. With `--set stretch=0` it stays at rest.
wavemote: 1
title: A drop rings

parameters:
  radius: 1 mm
  tension: 0.07 N/m
  stretch: 25                 # per second
  across: 30

domain:
  min: [-1.8 * radius, -1.8 * radius]
  max: [1.8 * radius, 1.8 * radius]

time:
  end: 30 ms

materials:
  liquid: {density: 1000, kinematic_viscosity: 1e-6, surface_tension: tension}

sph:
  spacing: 2 * radius / across
  boundaries: open
  fluids:
    drop:
      material: liquid
      circle: {center: [0, 0], radius: radius}
      velocity: [stretch * x / 1 s, -stretch * y / 1 s]

probes:
  centre: {point: [0, 0], field: pressure, every: 0.1 ms}
  outline: {extent: all, every: 0.1 ms}

snapshots:
  every: 1 ms
