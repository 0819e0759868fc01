# A blade stands under still water, off the lattice.
wavemote: 1
parameters: {thickness: 0.01, modulus: 1e9, density: 1000}
domain: {min: [0, 0], max: [0.25, 0.26]}
time: {end: 0.3}
materials: {stuff: {density: density, youngs_modulus: modulus, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids: {pool: {material: water, box: {min: [0, 0], max: [0.25, 0.22]}}}
  solids:
    blade: {material: stuff, box: {center: [0.123, 0.08], size: [thickness, 0.18]}, clamped: {where: y < 0.01}}
probes:
  tip: {point: [0.123, 0.16], field: velocity, riding_on: blade}
