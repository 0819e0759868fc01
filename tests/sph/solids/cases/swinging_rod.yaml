# A soft rod on a hub goes round a cone on a ball joint, at the rate that suits a rigid one.
wavemote: 1
parameters:
  tilt: 30 deg
  moment: 0.16 * 0.05 + 0.64 * 0.3
  across: 0.16 * 0.1^2 / 3 + 0.64 * (0.3^2 + 0.4^2 / 12) + 0.8 * 0.04^2 / 12
  along: 0.8 * 0.04^2 / 6
  rate: sqrt(9.81 * moment / ((across - along) * cos(tilt)))
domain: {min: [-0.4, -0.4, -0.6], max: [0.4, 0.4, 0.1]}
time: {end: 0.5}
materials: {stuff: {density: 1000, youngs_modulus: 20 MPa, poisson_ratio: 0.3}}
sph:
  spacing: 20 mm
  gravity: [0, 0, -9.81]
  boundaries: open
  bodies:
    hub:
      box: {min: [-0.02, -0.02, -0.1], max: [0.02, 0.02, 0]}
      rotate: {angle: -tilt, axis: [0, 1, 0], about: [0, 0, 0]}
      free: {mass: 0.16, velocity: [0, rate * 0.05 * sin(tilt), 0], angular_velocity: [0, 0, rate]}
  joints:
    pin: {ball: {point: [0, 0, 0]}, between: [hub, ground]}
  solids:
    rod:
      material: stuff
      box: {min: [-0.02, -0.02, -0.5], max: [0.02, 0.02, -0.1]}
      rotate: {angle: -tilt, axis: [0, 1, 0], about: [0, 0, 0]}
      clamped: {to: hub}
probes:
  tip: {point: [0.5 * sin(tilt), 0, -0.5 * cos(tilt)], field: displacement, riding_on: rod}
  bearing: {reaction_of: pin}
