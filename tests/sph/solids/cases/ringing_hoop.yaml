# A free hoop, whose cells are all cut, rings in its oval mode.
wavemote: 1
domain: {min: [-0.15, -0.15], max: [0.15, 0.15]}
time: {end: 0.3}
materials: {rubber: {density: 1000, youngs_modulus: 10 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  boundaries: open
  solids:
    hoop:
      material: rubber
      circle: {center: [0.001, 0.002], radius: 0.105}
      where: hypot(x - 0.001, y - 0.002) > 0.095
      velocity:
        - 0.1 * (2 * x * cos(2 * atan2(y, x)) + y * sin(2 * atan2(y, x)))
        - 0.1 * (2 * y * cos(2 * atan2(y, x)) - x * sin(2 * atan2(y, x)))
probes:
  side: {point: [0.101, 0.002], field: displacement, riding_on: hoop}
