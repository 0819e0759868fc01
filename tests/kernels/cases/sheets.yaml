# run: --steps 0 --set sph.smoothing_ratio=1
# not inlined
wavemote: 1
parameters: {dp: 40 mm}
domain: {min: [0, 0], max: [0.48, 0.48]}
time: {end: 2 ms}
sph:
  spacing: dp
  turbulence: true
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [no_slip, open]}
  fluids:
    pool: {material: water, where: y < 0.37 and not (0.1 < x < 0.38 and 0.08 < y < 0.29)}
  bodies:
    bell:
      box: {min: [0.1, -1], max: [0.38, 0.29]}
      hollow: {thickness: 5 mm, side: outside}
      where: y > 0
      surface: no_slip
      free: {mass: 30, velocity: [0.3, 0]}
probes:
  place: {position_of: bell}
  lift: {force_on: bell}
  level: {surface_height: [0.2]}
  inside: {point: [0.1, 0.05], field: pressure}
