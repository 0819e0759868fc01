wavemote: 1
title: A liquid with a paddle, a moored raft and a gate
domain: {min: [0, 0], max: [1.4, 0.8]}
time: {end: 30 ms}
sph:
  spacing: 0.1
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pool: {material: water, box: {min: [0.1, 0], max: [1.4, 0.4]}}
  bodies:
    paddle:
      box: {min: [0, 0], max: [0.1, 0.6]}
      wave_maker: {type: flap, height: 0.05, period: 1, absorption: true}
    raft:
      box: {min: [0.7, 0.3], max: [1, 0.5]}
      free:
        density: 500
        velocity: [0.2, 0]
        lines: {rope: {point: [0.7, 0.3], anchor: [0.4, 0], stiffness: 100}}
    gate:
      box: {min: [1.2, 0.5], max: [1.3, 0.8]}
      motion: {displacement: [0, -t * 1 m/s]}
probes:
  gauge: {point: [0.4, 0.1], field: pressure}
  place: {position_of: raft}
  pull: {tension_of: rope}
snapshots: {every: 10 ms}
