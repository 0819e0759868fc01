# Water starts against a ceiling, with air at its sides.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.4 m, 0.6 m]}
time: {end: 0.3 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: wall
  fluids:
    slab: {material: water, box: {min: [0.1 m, 0.5 m], max: [0.3 m, 0.6 m]}, pressure: 0}
probes:
  speed: {mean: velocity, every: 50 ms}
  reach: {extent: all, every: 50 ms}
