# Air is trapped under an upturned box.
wavemote: 1
report: none
parameters:
  level: 0.3 m
  pocket: abs(x) < 0.08 m and 0.1 m < y < 0.18 m
domain: {min: [-0.22 m, 0], max: [0.22 m, 0.36 m]}
time: {end: 1.5 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    tank: {material: water, where: y < level and not pocket, pressure: 9810 Pa/m * (level - y)}
  bodies:
    bell: {box: {min: [-0.11 m, 0.1 m], max: [0.11 m, 0.21 m]}, where: not pocket}
probes:
  lift: {force_on: bell, every: 2 ms}
  in_pocket: {point: [0, 0.15 m], field: density, every: 20 ms}
