# A design that lies askew to the grid, across a guide, and partly under a later body.
wavemote: 1
domain: {min: [-1 um, -0.8 um], max: [1 um, 0.8 um]}
time: {end: 2 ps, decay: 1e-12}
materials:
  oxide: {index: 1.45}
  core: {index: 2.4}
  lossy: {index: 2.4, conductivity: 2e4}
fdtd:
  spacing: 50 nm
  background: oxide
  bodies:
    guide: {material: core, box: {center: [0, 0], size: [2 um, 400 nm]}}
    region:
      box: {min: [-0.41 um, -0.33 um], max: [0.37 um, 0.45 um]}
      design: {materials: [oxide, core], spacing: 39 nm, value: 0.5 + 0.4 * sin(x / 70 nm) * cos(y / 50 nm + 1)}
    post: {material: oxide, circle: {center: [0.3 um, 0.4 um], radius: 0.1 um}}
  sources:
    feed: {mode: {x: -0.9 um, direction: +x}, field: Ez, pulse: {wavelength: [1.3 um, 1.8 um]}}
probes:
  input: {mode: {x: -0.7 um}, wavelength: [1.5 um, 1.52 um, 1.6 um]}
  output: {mode: {x: 0.81 um}, wavelength: [1.5 um, 1.52 um, 1.6 um]}
  R: {reflectance: {x: -0.62 um}, wavelength: 1.55 um}
  side: {flux: {y: 0.66 um, x: [-0.5 um, 0.72 um]}, wavelength: {from: 1.4 um, to: 1.7 um, count: 25}}
  spot: {fields: {x: 0.63 um, y: [0.1 um, 0.3 um]}, field: [Ez, Hx, Hz, Ey], wavelength: [1.45 um, 1.6 um]}
  history: {point: [0, 0], field: E}
optimize: {maximize: min(output.forward_power)}
