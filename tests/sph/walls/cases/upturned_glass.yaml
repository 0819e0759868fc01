# A full glass stands upside down, with its rim under the surface.
wavemote: 1
report: none
parameters:
  level: 0.1 m
  inside: abs(x) < 70 mm - 0.1 * (y - 0.05 m) and y < 0.25 m     # a tapered tumbler, its rim at y = 0.05 m
  outside: abs(x) < 100 mm - 0.1 * (y - 0.05 m) and 0.05 m < y < 0.28 m
domain: {min: [-0.25 m, 0], max: [0.25 m, 0.32 m]}
time: {end: 1 s}
materials:
  milk: {density: 1030 kg/m^3, kinematic_viscosity: 2e-6 m^2/s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    basin: {material: milk, where: y < level or inside, pressure: 1030 kg/m^3 * 9.81 m/s^2 * (level - y)}
  bodies:
    glass: {where: outside and not inside}
probes:
  in_glass: {point: [0, 0.2 m], field: pressure, every: 20 ms}
  in_basin: {surface_height: [0.18 m], every: 20 ms}
  reach: {extent: all, every: 20 ms}
