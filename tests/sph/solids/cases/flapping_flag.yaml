# FSI2 of Turek and Hron (2006): a heavy flag behind a cylinder, at a Reynolds number of 100.
wavemote: 1
parameters: {dp: 10 mm}
domain: {min: [0, 0], max: [2.5, 0.41]}
time: {end: 22}
materials:
  syrup: {density: 1000, kinematic_viscosity: 1e-3}
  rubber: {density: 10000, youngs_modulus: 1.4 MPa, poisson_ratio: 0.4}
sph:
  spacing: dp
  boundaries:
    x:
      - inlet:
          material: syrup
          velocity: ['6 * y * (0.41 - y) / 0.41^2 * (1 - cos(pi * min(t, 2) / 2)) / 2', 0]
      - outlet
    y: no_slip
  fluids: {all: {material: syrup, where: x > 0}}
  bodies: {post: {circle: {center: [0.2, 0.2], radius: 0.05}, surface: no_slip}}
  solids:
    flag: {material: rubber, box: {min: [0.24, 0.19], max: [0.6, 0.21]}, clamped: {to: post}, surface: no_slip}
probes:
  tip: {point: [0.6, 0.2], field: displacement, riding_on: flag, every: 5 ms}
  on_flag: {force_on: flag, every: 5 ms}
  on_post: {force_on: post, every: 5 ms}
