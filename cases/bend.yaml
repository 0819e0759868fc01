wavemote: 1
title: Reflectance and transmittance of a sharp bend in a slab guide

parameters:
  dx: 62.5 nm
  half_width: 0.5 um
  lowest: c0 / 10 um
  highest: c0 / 5 um

domain:
  min: [-11 um, -5 um]
  max: [5 um, 9 um]

time:
  end: 2 ps
  decay: 1e-8

materials:
  core: {permittivity: 12}

fdtd:
  spacing: dx
  boundaries: pml
  pml_cells: 24
  bodies:                     # a body that touches an absorbing layer continues through it
    inlet: {material: core, box: {min: [-11 um, -half_width], max: [half_width, half_width]}}
    outlet: {material: core, box: {min: [-half_width, -half_width], max: [half_width, 9 um]}}
  reference:                  # runs alongside, and gives the incident wave and its power
    bodies:
      straight: {material: core, box: {min: [-11 um, -half_width], max: [5 um, half_width]}}
    incident: {x: -7 um, y: [-4 um, 4 um]}
  sources:
    feed:
      sheet: {x: -10 um, y: [-half_width, half_width]}
      field: Ez
      pulse: {frequency: [lowest, highest]}

probes:
  R: {reflectance: {x: -7 um, y: [-4 um, 4 um]}, frequency: {from: lowest, to: highest, count: 51}}
  T: {transmittance: {y: 7 um, x: [-4 um, 4 um]}, frequency: {from: lowest, to: highest, count: 51}}
