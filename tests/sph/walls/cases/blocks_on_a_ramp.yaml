# Two blocks start flush on a slope of 30 degrees, one of them with friction.
wavemote: 1
report: none
domain: {min: [0, 0], max: [1 m, 0.7 m]}
time: {end: 0.3 s}
sph:
  spacing: 10 mm
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    puddle: {material: water, where: y < 0.03 m and x > 0.8 m}
  bodies:
    ramp: {box: {center: [0.51, 0.282679], size: [0.95, 0.04]}, rotate: 30 deg}
    rough: {box: {center: [0.83391, 0.521651], size: [0.1, 0.05]}, rotate: 30 deg, free: {density: 2000, friction: 0.2}}
    smooth: {box: {center: [0.4875, 0.321651], size: [0.1, 0.05]}, rotate: 30 deg, free: {density: 2000, friction: 0}}
probes:
  rough: {velocity_of: rough, every: 50 ms}
  smooth: {velocity_of: smooth, every: 50 ms}
