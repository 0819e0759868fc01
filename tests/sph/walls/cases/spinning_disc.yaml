# A free disc of viscous liquid rotates rigidly.
wavemote: 1
report: none
parameters: {R: 20 mm, w: 2 Hz}     # w in radians a second
domain: {center: [0, 0], size: [3 * R, 3 * R]}
time: {end: 0.5 s}
materials:
  glycerol: {density: 1260 kg/m^3, kinematic_viscosity: 1.1e-3 m^2/s}
sph:
  spacing: 1 mm
  artificial_viscosity: 0
  boundaries: open
  fluids:
    disc:
      material: glycerol
      circle: {center: [0, 0], radius: R}
      velocity: [-w * y, w * x]
      pressure: 1260 kg/m^3 * w^2 * (x^2 + y^2 - R^2) / 2
probes:
  motion: {energy: all, every: 50 ms}
