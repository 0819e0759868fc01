# Fourey et al. (2017): 2 m of water on an aluminium plate that is clamped at both ends.
wavemote: 1
parameters: {dp: 50 mm}
domain: {min: [0, -0.2], max: [1, 2.2]}
time: {end: 0.5}
materials: {alloy: {density: 2700, youngs_modulus: 67.5 GPa, poisson_ratio: 0.34}}
sph:
  spacing: dp
  gravity: [0, -9.81]
  boundaries: {x: wall, y: open}
  fluids: {column: {material: water, box: {min: [0, 0], max: [1, 2]}}}
  solids:
    plate: {material: alloy, box: {min: [0, -0.05], max: [1, 0]}, clamped: {where: x < 0 or x > 1}}
probes:
  middle: {point: [0.5, -0.025], field: displacement, riding_on: plate}
  load: {force_on: plate}
