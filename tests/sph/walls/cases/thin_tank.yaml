# A tank is drawn as a thin shell.
wavemote: 1
report: none
parameters: {thickness: 6 mm}
domain: {min: [-0.1 m, -0.1 m], max: [0.4 m, 0.3 m]}
time: {end: 1 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: open
  fluids:
    filling: {material: water, box: {min: [0, 0], max: [0.307 m, 0.2 m]}}
  bodies:
    tank: {box: {min: [0, 0], max: [0.307 m, 0.4 m]}, hollow: {thickness: thickness, side: outside}, where: y < 0.26 m}
probes:
  load: {force_on: tank, every: 10 ms}
  reach: {extent: all, every: 50 ms}
