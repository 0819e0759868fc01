wavemote: 1
title: The fundamental mode through a sharp bend in a slab guide

parameters:
  dx: 62.5 nm
  half_width: 0.5 um
  lowest: c0 / 10 um
  highest: c0 / 5 um

domain:
  min: [-11 um, -5 um]
  max: [5 um, 8 um]

time:
  end: 2 ps
  decay: 1e-8

materials:
  core: {permittivity: 12}

fdtd:
  spacing: dx
  pml_cells: 24
  bodies:
    inlet: {material: core, box: {min: [-11 um, -half_width], max: [half_width, half_width]}}
    outlet: {material: core, box: {min: [-half_width, -half_width], max: [half_width, 8 um]}}
  sources:
    feed: {mode: {x: -10 um, direction: +x}, field: Ez, pulse: {frequency: [lowest, highest]}}

probes:                       # the source sends 1 W/m, so the powers are |S11|^2 and |S21|^2
  input: {mode: {x: -7 um}, frequency: {from: lowest, to: highest, count: 51}}
  output: {mode: {y: 7 um}, frequency: {from: lowest, to: highest, count: 51}}
  shape: {mode_profile: {x: -7 um}, wavelength: 7 um}
