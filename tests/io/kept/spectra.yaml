wavemote: 1
title: A lossy rod with poles, and its spectra
domain: {min: [-100 nm, -80 nm], max: [100 nm, 80 nm]}
time: {end: 3 fs}
fdtd:
  spacing: 20 nm
  pml_cells: 4
  bodies:
    rod: {material: gold, circle: {center: [20 nm, 0], radius: 40 nm}}
  sources:
    feed: {dipole: [-60 nm, 0], field: Ey, pulse: {wavelength: [400 nm, 1000 nm]}}
probes:
  gauge: {point: [80 nm, 20 nm], field: Ey}
  map: {fields: all, field: Ey, wavelength: 600 nm}
  totals: {radiation: all, wavelength: [500 nm, 700 nm]}
snapshots: {every: 1 fs}
report: none
