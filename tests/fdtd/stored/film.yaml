# film_version_1.h5 is this case's checkpoint after 200 steps.
wavemote: 1
domain: {min: [0, 0], max: [200 nm, 20 nm]}
time: {end: 30 fs}
fdtd:
  spacing: 10 nm
  boundaries: {x: pml, y: periodic}
  bodies:
    film: {material: gold, box: {min: [100 nm, 0], max: [123 nm, 20 nm]}}
  sources:
    light: {plane_wave: {x: 30 nm, direction: +x}, field: Ez, pulse: {wavelength: [300 nm, 900 nm]}}
probes:
  T: {transmittance: {x: 170 nm}, wavelength: [500 nm, 700 nm]}
  behind: {point: [170 nm, 0], field: Ez}
