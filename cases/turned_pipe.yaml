# Two pressures drive oil through a duct that lies at an angle to the axes. The difference reverses at half time,
# and the flow of either sign settles at Poiseuille's 0.00333 m^2/s.
wavemote: 1
title: A duct between two pressures

parameters:
  gap: 0.1 m
  across: 20                  # particles
  dp: gap / across
  length: 0.3 m
  angle: 30 deg
  drop: 108 Pa

domain:
  min: [-0.25 m, -0.2 m]
  max: [0.25 m, 0.2 m]

time:
  end: 2 s

materials:
  oil: {density: 900 kg/m^3, kinematic_viscosity: 0.01 m^2/s}

sph:
  spacing: dp
  fluids:
    stream: {material: oil, where: abs(y * cos(angle) - x * sin(angle)) < gap}
  bodies:
    walls:
      where: abs(y * cos(angle) - x * sin(angle)) > gap / 2 or abs(x * cos(angle) + y * sin(angle)) > length / 2 + 6 * dp
      surface: no_slip
  openings:
    first:
      circle: {center: [-length / 2 * cos(angle), -length / 2 * sin(angle)], radius: gap / 2}
      direction: [cos(angle), sin(angle)]
      static_pressure: drop * tanh((1 s - t) / 20 ms)
    second:
      circle: {center: [length / 2 * cos(angle), length / 2 * sin(angle)], radius: gap / 2}
      direction: [-cos(angle), -sin(angle)]
      static_pressure: 0

probes:
  first: {flow_through: first, every: 10 ms}
  second: {flow_through: second, every: 10 ms}
  middle: {point: [0, 0], field: pressure, every: 10 ms}

snapshots:
  every: 0.1 s
