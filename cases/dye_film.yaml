# A film of a material that is known only from a table of n and k. `wavemote check` shows the fit.
wavemote: 1
title: A film from a table of n and k

parameters:
  dx: 2.5 nm
  thickness: 120 nm

domain:
  min: [-200 nm, 0]
  max: [300 nm, 4 * dx]

time:
  end: 500 fs
  decay: 1e-9

materials:
  dye: {index_table: dye_film.csv}

fdtd:
  spacing: dx
  boundaries: {x: pml, y: periodic}
  bodies:
    film: {material: dye, box: {min: [0, 0], max: [thickness, 4 * dx]}}
  sources:
    light:
      plane_wave: {x: -170 nm, direction: +x}
      field: Ey
      pulse: {wavelength: [400 nm, 900 nm]}

probes:
  R: {reflectance: {x: -100 nm}, wavelength: {from: 400 nm, to: 900 nm, count: 51}}
  T: {transmittance: {x: 250 nm}, wavelength: {from: 400 nm, to: 900 nm, count: 51}}
