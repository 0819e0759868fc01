# A silicon pattern on silica that turns light of 1050 nm by 50 degrees, with features of 58 nm. The problem is that
# of Sell et al., Nano Letters 17 (2017) 3752. Run it with `wavemote optimize`.
wavemote: 1
title: Inverse design of a metagrating

parameters:
  period: 1050 nm / sin(50 deg)
  width: 525 nm
  height: 325 nm
  dx: 17.5 nm
  duration: 1.1 ps
  middle: 1050 nm
  band: 3 nm

domain:
  min: [0, -width / 2, -700 nm]
  max: [period, width / 2, height + 250 nm]

time: {end: duration, decay: 1e-5}

materials:
  glass: {index: 1.45}
  core: {index: 3.45}

fdtd:
  spacing: 2 * dx
  lines:
    x: {from: 0, to: period, count: round(period / dx) + 1}
    y: {from: -width / 2, to: width / 2, count: round(width / dx) + 1}
    z: {from: 0, to: height, count: round(height / dx) + 1}
  boundaries: {x: periodic, y: periodic, z: pml}
  pml_cells: 8
  mirrors: {y: pmc}
  bodies:
    wafer: {material: glass, box: {min: [0, -width / 2, -700 nm], max: [period, width / 2, 0]}}
    pattern:
      box: {min: [0, -width / 2, 0], max: [period, width / 2, height]}
      design: {materials: [vacuum, core], spacing: [period / 118, width / 45], minimum_feature: 58 nm}
  sources:
    light: {plane_wave: {z: -300 nm, direction: +z}, field: Ex, pulse: {wavelength: [980 nm, 1130 nm]}}

probes:
  first: {diffraction: {z: height + 150 nm}, order: [1, 0], wavelength: 1050 nm}
  near:
    diffraction: {z: height + 150 nm}
    order: [1, 0]
    wavelength: {from: middle - band, to: middle + band, count: 5}
  orders: {diffraction: {z: height + 150 nm}, wavelength: 1050 nm}

optimize:
  maximize: mean(near.power)
  iterations: 700
  starts: 10
  # The coarse grid moves resonances by 2%. A band keeps the design from leaning on a narrow one.
  draft: {dx: 35 nm, duration: 0.5 ps, middle: 1068 nm, band: 12 nm}
