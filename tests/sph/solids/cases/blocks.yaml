# A dry rubber block, which the tests slide, throw and fix to bodies.
wavemote: 1
domain: {min: [0, 0], max: [1, 0.6]}
time: {end: 0.4}
materials: {rubber: {density: 1000, youngs_modulus: 10 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  solids:
    block: {material: rubber, box: {min: [0.2, 0.2], max: [0.3, 0.3]}}
probes:
  block: {point: [0.25, 0.25], field: displacement, riding_on: block}
