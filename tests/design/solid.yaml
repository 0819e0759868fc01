# One period of a grating, with a design that spans it.
wavemote: 1
domain: {min: [0, -0.15 um, -0.4 um], max: [0.9 um, 0.15 um, 0.6 um]}
time: {end: 2 ps, decay: 1e-12}
materials:
  glass: {index: 1.45}
  high: {index: 2}
fdtd:
  spacing: 50 nm
  boundaries: {x: periodic, y: periodic, z: pml}
  bodies:
    substrate: {material: glass, box: {min: [0, -0.15 um, -0.4 um], max: [0.9 um, 0.15 um, 0]}}
    region:
      box: {min: [0, -0.15 um, 0], max: [0.9 um, 0.15 um, 0.23 um]}
      design: {materials: [vacuum, high], spacing: 30 nm, value: 0.5 + 0.4 * sin(x / 70 nm) * cos(y / 50 nm)}
  sources:
    light: {plane_wave: {z: -0.3 um, direction: +z}, field: Ex, pulse: {wavelength: [1 um, 1.2 um]}}
probes:
  T: {transmittance: {z: 0.47 um}, wavelength: [1.08 um, 1.12 um]}
  spot: {fields: [0.01 um, 0.03 um, 0.33 um], field: [Ex, Hy, Ez], wavelength: 1.1 um}
optimize: {maximize: mean(T)}
