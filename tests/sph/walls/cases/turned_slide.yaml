# A sheet of water slides down a free-slip slope of 20 degrees. Gravity is turned by what is not drawn of that.
wavemote: 1
report: none
parameters:
  angle: 20 deg
  shift: 0.3                  # in spacings
  thickness: 50 mm
  along: x * cos(angle) - y * sin(angle)
  above: x * sin(angle) + y * cos(angle) - shift * 10 mm
domain: {min: [-0.4 m, -1.5 m], max: [2.2 m, 0.4 m]}
time: {end: 0.6 s}
sph:
  spacing: 10 mm
  gravity: [9.81 m/s^2 * sin(20 deg - angle), -9.81 m/s^2 * cos(20 deg - angle)]
  boundaries: open
  fluids:
    sheet: {material: water, where: 0 < along < 0.5 m and 0 < above < 50 mm}
  bodies:
    ramp: {where: -thickness < above < 0}
probes:
  speed: {mean: velocity, every: 100 ms}
  load: {force_on: ramp}
