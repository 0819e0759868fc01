# A square plate, a fifth of a spacing thick and turned against the lattice, settles under its own weight.
wavemote: 1
domain: {min: [-0.2, -0.2, -0.2], max: [0.2, 0.2, 0.2]}
time: {end: 0.1}
materials: {resin: {density: 1000, youngs_modulus: 100 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 10 mm
  boundaries: open
  gravity: [0, -0.1 * sin(30 deg), 0.1 * cos(30 deg)]
  solids:
    plate:
      material: resin
      box: {center: [0, 0, 0], size: [0.22, 0.22, 0.002]}
      rotate: {angle: 30 deg, axis: [1, 0, 0]}
      damping: 250
      clamped: {where: abs(x) > 0.1 or abs(y * cos(30 deg) + z * sin(30 deg)) > 0.1}
probes:
  middle: {point: [0, 0, 0], field: displacement, riding_on: plate}
  face: {point: [0, -0.001 * sin(30 deg), 0.001 * cos(30 deg)], field: stress_xx, riding_on: plate}
