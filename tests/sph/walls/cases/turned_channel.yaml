# Gravity drives a viscous liquid along a channel that winds through both periods.
wavemote: 1
report: none
parameters:
  angle: 20 deg
  shift: 0.3                  # in spacings
  pitch: 20 mm
  width: 14.6 mm
  windings: 1                 # 0 for an angle of 0
  length: windings * pitch / sin(angle + (1 - windings) * 1 rad) + (1 - windings) * 10 mm
  across: y * cos(angle) - x * sin(angle) - shift * 1 mm
domain: {min: [0, 0], max: [length, pitch / cos(angle)]}
time: {end: 1.5 s}
materials:
  oil: {density: 900 kg/m^3, kinematic_viscosity: 1e-4 m^2/s}
sph:
  spacing: 1 mm
  gravity: [0.05 m/s^2 * cos(angle), 0.05 m/s^2 * sin(angle)]
  boundaries: periodic
  fluids:
    filling: {material: oil, where: y > -1 m}
  bodies:
    banks: {where: cos(2 * pi * across / pitch) > -cos(pi * width / pitch), surface: no_slip}
probes:
  speed: {mean: velocity, every: 50 ms}
  load: {force_on: banks, every: 50 ms}
