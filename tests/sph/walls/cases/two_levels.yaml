# A plate without thickness parts two ponds.
wavemote: 1
report: none
parameters: {place: 0.203 m, thickness: 0 mm, lean: 0 deg}
domain: {min: [0, 0], max: [0.4 m, 0.34 m]}
time: {end: 1 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    low: {material: water, where: y < 0.08 m}
    high: {material: water, where: y < 0.2 m and x < place - y * tan(lean)}
  bodies:
    plate:
      box: {center: [place, 0], size: [thickness, 1 m]}
      rotate: lean
probes:
  high: {surface_height: [0.08 m], every: 10 ms}
  low: {surface_height: [0.35 m], every: 10 ms}
  load: {force_on: plate, every: 10 ms}
