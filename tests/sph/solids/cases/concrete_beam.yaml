# A slab of 30 m comes to rest under its weight between two clamps, far from the origin.
wavemote: 1
domain: {min: [1000, 500], max: [1040, 510]}
time: {end: 1}
materials: {concrete: {density: 2400, youngs_modulus: 30 GPa, poisson_ratio: 0.2}}
sph:
  spacing: 0.7
  gravity: [0, -9.81]
  boundaries: open
  solids:
    slab:
      material: concrete
      box: {min: [1002.13, 505.1], max: [1036, 505.9]}
      clamped: {where: abs(x - 1019.07) > 15, to: ground}
      damping: 41
probes:
  root: {point: [1004.07, 505.9], field: stress, riding_on: slab}
  near: {point: [1005.37, 505.9], field: stress, riding_on: slab}
  end: {point: [1034.07, 505.1], field: stress, riding_on: slab}
