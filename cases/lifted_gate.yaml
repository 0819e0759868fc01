# A gate follows a table and frees a reservoir, whose surge knocks over a stack of two blocks.
wavemote: 1
title: A gate and a stack of blocks

parameters:
  dp: 10 mm

domain:
  min: [0, 0]
  max: [1.4 m, 0.6 m]

time:
  end: 1.5 s

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    reservoir:
      material: water
      box: {min: [0, 0], max: [0.4 m, 0.3 m]}
  bodies:
    gate:
      box: {min: [0.4 m, 0], max: [0.43 m, 0.4 m]}
      motion:
        displacement: [0, {file: lifted_gate.csv}]
    lower:
      box: {min: [0.8 m, 0], max: [0.9 m, 0.1 m]}
      free: {density: 800 kg/m^3, friction: 0.4}
    upper:
      box: {min: [0.81 m, 0.1 m], max: [0.89 m, 0.18 m]}
      free: {density: 500 kg/m^3, friction: 0.4, restitution: 0.3}

probes:
  gate: {force_on: gate, every: 5 ms}
  lower: {position_of: lower, every: 5 ms}
  upper: {velocity_of: upper, every: 5 ms}
  face: {point: [0.8 m, 0.03 m], field: pressure, riding_on: lower, every: 2 ms}

snapshots:
  every: 25 ms
