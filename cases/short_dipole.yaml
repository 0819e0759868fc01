wavemote: 1
title: The pattern, directivity and gain of a short dipole

parameters:
  dx: 2 mm
  edge: 12 * dx               # of the box on which the near field is taken

domain:
  min: [-8 * dx, -8 * dx, -8 * dx]
  max: [8 * dx, 8 * dx, 8 * dx]

time:
  end: 10 ns
  decay: 1e-10

fdtd:
  spacing: dx
  pml_cells: 8
  sources:
    antenna: {dipole: [0, 0, 0], field: Ez, pulse: {frequency: [2 GHz, 6 GHz]}}

probes:
  pattern: {far_field: {center: [0, 0, 0], size: [edge, edge, edge]}, frequency: 4 GHz}
  totals: {radiation: {center: [0, 0, 0], size: [edge, edge, edge]}, frequency: {from: 2 GHz, to: 6 GHz, count: 5}}
  near: {flux: {center: [0, 0, 0], size: [edge, edge, edge]}, frequency: {from: 2 GHz, to: 6 GHz, count: 5}}
