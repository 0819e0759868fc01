# A tank's floor stands clear of the domain's bottom.
wavemote: 1
report: none
domain: {min: [0, 0], max: [0.4 m, 0.3 m]}
time: {end: 0.2 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    filling: {material: water, box: {min: [0.08 m, 0.08 m], max: [0.32 m, 0.2 m]}}
  bodies:
    tank: {box: {min: [0.08 m, 0.08 m], max: [0.32 m, 0.4 m]}, hollow: {thickness: 30 mm, side: outside}, where: y < 0.26 m}
probes:
  level: {surface_height: [0.2 m], every: 20 ms}
  reach: {extent: all, every: 20 ms}
