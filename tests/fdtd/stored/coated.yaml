# coated_version_1.h5 is this case's checkpoint after 1500 steps, and coated.csv its result.
wavemote: 1
report: none
domain: {min: [0, 0], max: [600 nm, 20 nm]}
time: {end: 150 fs}
materials:
  dye: {index_table: coated_dye.csv}
fdtd:
  spacing: 20 nm
  boundaries: {x: pml, y: periodic}
  background: silica
  bodies:
    wafer: {material: silicon, box: {min: [200 nm, 0], max: [330 nm, 20 nm]}}
    coat: {material: dye, box: {min: [330 nm, 0], max: [440 nm, 20 nm]}}
  sources:
    light: {plane_wave: {x: 100 nm, direction: +x}, field: Ez, pulse: {wavelength: [1250 nm, 1900 nm]}}
probes:
  result: {transmittance: {x: 520 nm}, wavelength: [1300 nm, 1550 nm, 1800 nm]}
