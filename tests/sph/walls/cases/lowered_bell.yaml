# A bell of thin sheet is lowered into water, and takes its air along.
wavemote: 1
report: none
parameters: {thickness: 3 mm}
domain: {min: [-0.22 m, 0], max: [0.22 m, 0.5 m]}
time: {end: 2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    tank: {material: water, where: y < 0.3 m}
  bodies:
    bell:
      box: {min: [-0.08 m, 0.2 m], max: [0.08 m, 0.42 m]}
      hollow: {thickness: thickness, side: outside}
      where: y > 0.32 m
      motion: {displacement: [0, "-0.11 m * (1 - cos(pi * min(t, 1.2 s) / 1.2 s))"]}
probes:
  lift: {force_on: bell, every: 5 ms}
