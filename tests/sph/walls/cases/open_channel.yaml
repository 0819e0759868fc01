# Uniform turbulent flow over a smooth bed, 0.2 m deep.
wavemote: 1
report: none
parameters: {slope: 0.004, dp: 12.5 mm, start: 2.3 m/s}
domain: {min: [0, 0], max: [12 * dp, 0.25 m]}
time: {end: 100 s}
sph:
  spacing: dp
  turbulence: true
  gravity: [9.81 m/s^2 * slope, -9.81 m/s^2]
  boundaries: {x: periodic, y: [no_slip, open]}
  fluids:
    stream: {material: water, where: y < 0.2 m, velocity: [start, 0]}
probes:
  speed: {mean: velocity, every: 0.5 s}
