# CSM3 of Turek and Hron (2006): their flag falls from rest under a gravity of 2 m/s^2.
wavemote: 1
parameters: {dp: 5 mm}
domain: {min: [0.1, 0], max: [0.64, 0.3]}
time: {end: 10}
materials: {rubber: {density: 1000, youngs_modulus: 1.4 MPa, poisson_ratio: 0.4}}
sph:
  spacing: dp
  gravity: [0, -2]
  boundaries: open
  solids:
    flag:
      material: rubber
      box: {min: [0.24, 0.19], max: [0.6, 0.21]}
      clamped: {circle: {center: [0.2, 0.2], radius: 0.05}}
probes:
  tip: {point: [0.6, 0.2], field: displacement, riding_on: flag}
