# A cork starts at rest on the floor, under water.
wavemote: 1
report: none
parameters: {gap: 0 mm}
domain: {min: [0, 0], max: [0.4 m, 0.35 m]}
time: {end: 1.5 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    tank: {material: water, where: y < 0.2 m}
  bodies:
    cork: {box: {min: [0.15 m, gap], max: [0.25 m, gap + 0.06 m]}, free: {density: 240 kg/m^3}}
probes:
  place: {position_of: cork, every: 50 ms}
  lift: {force_on: cork, every: 10 ms}
