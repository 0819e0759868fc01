wavemote: 1
title: The orders of a grating with two unlike bars in each period

parameters: {dx: 10 nm, period: 1400 nm, height: 600 nm, shift: 0}

domain: {min: [0, -1 um], max: [period, height + 1 um]}
time: {end: 2 ps, decay: 1e-8}
materials: {titania: {index: 2.4}, glass: {index: 1.45}}

fdtd:
  spacing: dx
  boundaries: {x: periodic, y: pml}
  bodies:
    wafer: {material: glass, box: {min: [0, -1 um], max: [period, shift]}}
    narrow: {material: titania, box: {min: [300 nm + shift, shift], max: [380 nm + shift, height + shift]}}
    wide: {material: titania, box: {min: [680 nm + shift, shift], max: [860 nm + shift, height + shift]}}
  sources:
    light: {plane_wave: {y: -800 nm, direction: +y}, field: Ez, pulse: {wavelength: [790 nm, 930 nm]}}

probes:
  T: {diffraction: {y: height + 400 nm}, wavelength: {from: 800 nm, to: 920 nm, count: 13}}
  R: {diffraction: {y: -400 nm}, wavelength: {from: 800 nm, to: 920 nm, count: 13}}
  zeroth: {diffraction: {y: height + 400 nm}, order: 0, wavelength: {from: 800 nm, to: 920 nm, count: 13}}
  first: {diffraction: {y: height + 400 nm}, order: [1], wavelength: {from: 800 nm, to: 920 nm, count: 13}}
