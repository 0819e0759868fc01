wavemote: 1
title: A filled grid with a gold sphere and a flux box, for timing

parameters:
  n: 128                      # cells along each edge, absorbing layers included
  dx: 5 nm
  half: (n - 20) * dx / 2
  edge: n * dx

domain:
  min: [-half, -half, -half]
  max: [half, half, half]

time:
  end: 20 fs

materials:
  glass: {index: 1.5}
  titania: {index: 2.4}

fdtd:
  spacing: dx
  pml_cells: 10
  bodies:                     # dielectrics fill a third of the grid
    substrate: {material: glass, box: {min: [-half, -half, -half], max: [half, half, -0.2207 * edge]}}
    lens: {material: titania, sphere: {center: [0, 0, 0.12 * edge], radius: 0.234 * edge}}
    bead: {material: gold, sphere: {center: [0, 0, -0.15 * edge], radius: edge / 16}}
  sources:
    feed: {dipole: [0, 0, 0], field: Ex, pulse: {wavelength: [500 nm, 1000 nm]}}

probes:
  power:
    flux: {center: [0, 0, 0], size: [edge / 2, edge / 2, edge / 2]}
    wavelength: {from: 500 nm, to: 1000 nm, count: 100}
    every: 20 * 0.99 * dx / (c0 * sqrt(3))
