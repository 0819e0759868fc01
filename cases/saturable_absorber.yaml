# The case's own physics on a grid. A pulse crosses a slab whose conductivity falls as the field grows, and a
# property adds up the energy that each place absorbs. Compare `--set "strength=0.01 V/m"`.
wavemote: 1
title: A saturable absorber

parameters:
  strength: 10 V/m
  saturation: 1 V/m
  sigma: 0.02 S/m
  height: 0.4 m
  slab: sigma * (abs(x) < 0.1 m and abs(y) < height / 2)

domain:
  min: [-0.48 m, -0.4 m]
  max: [0.48 m, 0.4 m]

time:
  end: 12 ns

fdtd:
  spacing: 8 mm
  boundaries: {x: pml, y: periodic}
  sources:
    pulse:
      plane_wave: {x: -0.4 m, direction: +x}
      field: Ez
      pulse: {frequency: [0.5 GHz, 1.5 GHz]}
      amplitude: strength
  properties:
    loss: {unit: S/m}
    absorbed: {unit: J/m^3}
  calcs:
    bleaching:
      set: {loss: "slab / (1 + dot(E, E) / saturation^2)"}
    absorption:
      rates:
        E: -loss * E / eps0
        absorbed: loss * dot(E, E)

probes:
  behind: {point: [0.32 m, 0], field: Ez}
  dose: {point: [0, 0], field: absorbed}

snapshots:
  every: 2 ns
  fields: [Ez, absorbed]
