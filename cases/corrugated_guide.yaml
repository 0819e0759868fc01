# A waveguide from a GDSII layout: a path with a jog, and an array of teeth that reflects a band of light.
wavemote: 1
title: A corrugated waveguide from a layout

parameters:
  dx: 25 nm

domain:
  min: [-4 um, -1.2 um]
  max: [4 um, 1.6 um]

time:
  end: 2 ps
  decay: 1e-6

materials:
  core: {index: 2.85}

fdtd:
  spacing: dx
  background: silica
  bodies:
    guide: {material: core, gds: {file: corrugated_guide.gds, layer: 1/0}}
  sources:
    feed: {dipole: [-3.5 um, 0], field: Ez, pulse: {wavelength: [1.2 um, 1.8 um]}}

probes:
  through: {flux: {x: 3.5 um, y: [-0.2 um, 1 um]}, wavelength: {from: 1.2 um, to: 1.8 um, count: 121}}
