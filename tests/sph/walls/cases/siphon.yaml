# A full tube leads over the rim of a tank, and ends 0.15 m under its level.
wavemote: 1
report: none
parameters:
  bend: hypot(x - 0.3 m, max(y - 0.36 m, 0 m))
  tube: (x < 0.3 m and y > 0.22 m or x >= 0.3 m and y > 0.18 m)
  bore: abs(bend - 0.07 m) < 0.03 m and tube
domain: {min: [-0.33 m, 0], max: [0.5 m, 0.5 m]}
time: {end: 1.2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    filling:
      material: water
      where: -0.3 m < x < 0.3 m and 0.12 m < y < 0.33 m or bore
      pressure: 9810 Pa/m * (0.33 m - y) * (x < 0.3 m or y > 0.33 m)
  bodies:
    tank: {box: {min: [-0.3 m, 0.12 m], max: [0.3 m, 0.6 m]}, hollow: {thickness: 2 mm, side: outside}, where: y < 0.37 m}
    tube: {where: 0.03 m <= abs(bend - 0.07 m) < 0.032 m and tube}
probes:
  level: {surface_height: [0], every: 20 ms}
  crest: {point: [0.3 m, 0.43 m], field: velocity, every: 20 ms}
  suction: {point: [0.3 m, 0.43 m], field: pressure, every: 20 ms}
