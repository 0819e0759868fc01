# Water pushes open a rubber gate that is clamped along its top (Antoci, Gallati and Sibilla 2007). In the
# experiment its tip went out by 46 mm and up by 17 mm.
wavemote: 1
title: An elastic gate

parameters:
  dp: 2 mm

domain:
  min: [0, 0]
  max: [0.22 m, 0.16 m]

time:
  end: 0.4 s

materials:
  rubber: {density: 1100 kg/m^3, youngs_modulus: 10 MPa, poisson_ratio: 0.4}

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: [wall, open], y: [wall, open]}
  fluids:
    reservoir:
      material: water
      box: {min: [0, 0], max: [0.1 m, 0.14 m]}
  bodies:
    dam:
      box: {min: [0.1 m, 0.079 m], max: [0.11 m, 0.16 m]}
  solids:
    gate:
      material: rubber
      box: {min: [0.1 m, 0], max: [0.105 m, 0.079 m]}
      clamped: {to: dam}

probes:
  tip: {point: [0.1025 m, 0], field: displacement, riding_on: gate, every: 2 ms}
  root: {point: [0.1 m, 0.07 m], field: stress_yy, riding_on: gate, every: 2 ms}
  level: {surface_height: [0.05 m], every: 2 ms}

snapshots:
  every: 20 ms
