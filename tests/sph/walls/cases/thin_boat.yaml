# An open box of thin sheet floats.
wavemote: 1
report: none
parameters: {thickness: 2 mm}
domain: {min: [0, 0], max: [0.5 m, 0.32 m]}
time: {end: 3 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pond: {material: water, where: y < 0.15 m and not (0.153 m < x < 0.353 m and y > 0.107 m)}
  bodies:
    boat:
      box: {min: [0.153 m, 0.107 m], max: [0.353 m, 0.3 m]}
      hollow: thickness
      where: y < 0.207 m
      free: {mass: 10 kg/m}
probes:
  place: {position_of: boat, every: 10 ms}
  tilt: {attitude_of: boat, every: 10 ms}
  level: {surface_height: [0.06 m], every: 10 ms}
