# A plate parts a box of water, and is struck in its second mode.
wavemote: 1
parameters: {k: 7.8532 / 0.3}
domain: {min: [0, -0.15], max: [0.3, 0.15]}
time: {end: 0.14}
materials: {stuff: {density: 7850, youngs_modulus: 2.1 GPa, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  fluids: {pool: {material: water, where: y < 1}}
  solids:
    plate:
      material: stuff
      box: {min: [0, -0.002], max: [0.3, 0.002]}
      clamped: {where: x <= 0 or x >= 0.3}
      velocity: [0, 0.05 * (cosh(k * x) - cos(k * x) - 1.000777 * (sinh(k * x) - sin(k * x)))]
probes:
  crest: {point: [0.09, 0], field: displacement, riding_on: plate}
