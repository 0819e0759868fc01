wavemote: 1
title: Scattering and radar cross-sections of a dielectric sphere

parameters:
  dx: 12.5 nm
  radius: 200 nm
  lit: radius + 2 * dx        # half the edge of the total-field box
  around: radius + 4 * dx
  reach: radius + 6 * dx

domain:
  min: [-reach, -reach, -reach]
  max: [reach, reach, reach]

time:
  end: 200 fs
  decay: 1e-7

materials:
  glass: {index: 2}

fdtd:
  spacing: dx
  pml_cells: 8
  bodies:
    ball: {material: glass, sphere: {center: [0, 0, 0], radius: radius}}
  sources:
    light:
      plane_wave: {box: {min: [-lit, -lit, -lit], max: [lit, lit, lit]}, direction: +x}
      field: Ez
      pulse: {wavelength: [600 nm, 1500 nm]}

probes:
  scattered:
    scattering: {box: {min: [-around, -around, -around], max: [around, around, around]}}
    wavelength: {from: 600 nm, to: 1500 nm, count: 46}
  echo:
    radar_cross_section: {box: {min: [-around, -around, -around], max: [around, around, around]}}
    wavelength: {from: 600 nm, to: 1500 nm, count: 19}
  pattern:
    far_field: {box: {min: [-around, -around, -around], max: [around, around, around]}}
    wavelength: 700 nm
