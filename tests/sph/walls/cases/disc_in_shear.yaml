# A free disc lies in simple shear.
wavemote: 1
report: none
parameters: {gap: 48 mm, rate: 2 Hz}
domain: {center: [0, 0], size: [gap, gap]}
time: {end: 1 s}
materials:
  silicone: {density: 970 kg/m^3, kinematic_viscosity: 1e-3 m^2/s}
sph:
  spacing: 1.2 mm
  artificial_viscosity: 0
  boundaries:
    x: periodic
    y: [{no_slip: {velocity: [-rate * gap / 2, 0]}}, {no_slip: {velocity: [rate * gap / 2, 0]}}]
  fluids:
    layer: {material: silicone, where: y > -gap, velocity: [rate * y, 0]}
  bodies:
    disc: {circle: {center: [0, 0], radius: 6 mm}, surface: no_slip, free: {density: 970 kg/m^3}}
probes:
  spin: {velocity_of: disc, every: 10 ms}
