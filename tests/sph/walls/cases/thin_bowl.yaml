# A bowl that is thinner than the spacing holds a segment of 0.0331 m^2.
wavemote: 1
report: none
parameters: {thickness: 5 mm}
domain: {min: [-0.25 m, -0.3 m], max: [0.25 m, 0.05 m]}
time: {end: 1 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    soup: {material: water, circle: {center: [0, 0], radius: 0.18 m}, where: y < -0.05 m}
  bodies:
    bowl: {circle: {center: [0, 0], radius: 0.18 m}, hollow: {thickness: thickness, side: outside}, where: y < 0}
probes:
  load: {force_on: bowl, every: 10 ms}
  reach: {extent: all, every: 50 ms}
