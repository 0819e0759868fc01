# Two hinged floats ride the waves on two chains, which hang in catenaries and lie on the bed. `wavemote check`
# prints the chains' tensions at rest.
wavemote: 1
title: A hinged raft on mooring chains

parameters:
  dp: 20 mm
  depth: 0.4 m
  period: 1.2 s
  chain: 1 kg/m^2             # one chain of 1 kg/m in each metre of width

domain:
  min: [0, 0]
  max: [5 m, 0.6 m]

time:
  end: 6 * period

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    sea:
      material: water
      box: {min: [0.2 m, 0], max: [5 m, depth]}
  bodies:
    paddle:
      box: {min: [0.2 m - 4 * dp, 0], max: [0.2 m, 0.6 m]}
      wave_maker: {height: 0.08 m, period: period, absorption: true}
    bow:
      box: {min: [1.4 m, depth - 0.06 m], max: [1.8 m, depth + 0.06 m]}
      free:
        density: 490 kg/m^3
        lines:
          fore: {point: [1.4 m, depth - 0.06 m], anchor: [0.4 m, 0], length: 1.15 m, stiffness: 1e5 N/m^2,
                 mass_per_length: chain, diameter: 13 mm, drag: 2.4}
    stern:
      box: {min: [1.88 m, depth - 0.06 m], max: [2.28 m, depth + 0.06 m]}
      free:
        density: 490 kg/m^3
        lines:
          aft: {point: [2.28 m, depth - 0.06 m], anchor: [3.28 m, 0], length: 1.15 m, stiffness: 1e5 N/m^2,
                mass_per_length: chain, diameter: 13 mm, drag: 2.4}
  joints:
    waist: {hinge: {point: [1.84 m, depth]}, between: [bow, stern], damping: 2 N*s/rad, stops: [-45 deg, 45 deg]}
  damping_zones:
    beach:
      box: {min: [3.1 m, 0], max: [5 m, 0.6 m]}

probes:
  bow: {position_of: bow, every: 20 ms}
  power: {power_of: waist, every: 10 ms}
  fore: {tension_of: fore, every: 5 ms}
  aft: {tension_of: aft, every: 5 ms}

snapshots:
  every: 0.1 s
