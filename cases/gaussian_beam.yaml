wavemote: 1
title: A Gaussian beam meets glass at Brewster's angle

parameters:
  dx: 25 nm
  angle: 56.31 deg            # atan(1.5)

domain:
  min: [-2 um, -12 um]
  max: [2 um, 7 um]

time:
  end: 500 fs
  decay: 1e-7

materials:
  glass: {index: 1.5}

fdtd:
  spacing: dx
  bodies:
    block: {material: glass, box: {min: [0, -12 um], max: [2 um, 7 um]}}
  sources:
    laser:
      gaussian_beam: {x: -1.5 um, direction: {phi: angle}, focus: [0, 0], waist: 1.6 um}
      field: Hz               # with Ez, 15% comes back
      pulse: {wavelength: [700 nm, 900 nm]}

probes:
  R: {reflectance: {x: -1.8 um}, wavelength: {from: 700 nm, to: 900 nm, count: 11}}
  T: {transmittance: {x: 0.5 um}, wavelength: {from: 700 nm, to: 900 nm, count: 11}}
  beam: {fields: all, field: Hz, wavelength: 800 nm}
