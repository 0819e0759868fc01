wavemote: 1
title: Silicon discs on glass, with an automatic grid and two mirrors

parameters:
  period: 800 nm
  radius: 250 nm
  height: 220 nm

domain:
  min: [-period / 2, -period / 2, -900 nm]
  max: [period / 2, period / 2, 1500 nm]

time:
  end: 3 ps
  decay: 1e-7

fdtd:
  grading: automatic
  boundaries: {x: periodic, y: periodic, z: pml}
  mirrors: {x: pec, y: pmc}   # E crosses the first and lies in the second
  bodies:
    wafer: {material: silica, box: {min: [-period, -period, -900 nm], max: [period, period, 0]}}
    disc: {material: silicon, cylinder: {from: [0, 0, 0], to: [0, 0, height], radius: radius}}
  sources:
    light: {plane_wave: {z: 1300 nm, direction: -z}, field: Ex, pulse: {wavelength: [1250 nm, 1700 nm]}}

probes:
  R: {reflectance: {z: 1000 nm}, wavelength: {from: 1250 nm, to: 1700 nm, count: 91}}
  T: {transmittance: {z: -700 nm}, wavelength: {from: 1250 nm, to: 1700 nm, count: 91}}

snapshots: {every: 20 fs, fields: [Ex]}
