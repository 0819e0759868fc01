# Turns a guide's first mode into its second, in a 1.6 um square with features of 100 nm. The problem is that
# of Schubert et al., ACS Photonics 9 (2022) 2327. Run it with `wavemote optimize`.
wavemote: 1
title: Inverse design of a mode converter

parameters:
  dx: 20 nm

domain:
  min: [-1.5 um, -1.2 um]
  max: [1.5 um, 1.2 um]

time: {end: 1.5 ps, decay: 1e-7}

materials:
  oxide: {permittivity: 2.25}
  core: {permittivity: 12.25}

fdtd:
  spacing: dx
  background: oxide
  bodies:
    guide: {material: core, box: {center: [0, 0], size: [3 um, 400 nm]}}
    converter:
      box: {center: [0, 0], size: [1.6 um, 1.6 um]}
      design: {materials: [oxide, core], spacing: 10 nm, minimum_feature: 100 nm}
  sources:
    feed: {mode: {x: -1.4 um, direction: +x}, field: Ez, pulse: {wavelength: [1.15 um, 1.45 um]}}

probes:
  input:
    mode: {x: -1.3 um}
    wavelength: [1265 nm, 1270 nm, 1275 nm, 1285 nm, 1290 nm, 1295 nm]
  output:
    mode: {x: 1.3 um, number: 2}
    wavelength: [1265 nm, 1270 nm, 1275 nm, 1285 nm, 1290 nm, 1295 nm]

optimize:
  maximize: min(output.forward_power - 10 * input.backward_power)
