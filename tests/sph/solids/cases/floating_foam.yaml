# A block of foam leaves the floor, and floats.
wavemote: 1
domain: {min: [0, 0], max: [0.6, 0.3]}
time: {end: 4}
materials: {foam: {density: 500, youngs_modulus: 20 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids: {pool: {material: water, box: {min: [0, 0], max: [0.6, 0.15]}}}
  solids: {block: {material: foam, box: {min: [0.2, 0], max: [0.4, 0.08]}}}
probes:
  keel: {point: [0.3, 0], field: displacement, riding_on: block, every: 10 ms}
