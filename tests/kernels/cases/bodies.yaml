# run: WAVEMOTE_SPH_TUNING=1,4,,,1
# run: --set precision=double --set sph.integrator=rk4 --device 0 --device 0
# not inlined
wavemote: 1
domain: {min: [0, 0], max: [1.4, 0.8]}
time: {end: 2 ms}
sph:
  spacing: 0.1
  smoothing_ratio: 1
  gravity: [0, -9.81]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    pool: {material: water, box: {min: [0.1, 0], max: [1, 0.4]}}
  bodies:
    paddle:
      box: {min: [0, 0], max: [0.1, 0.6]}
      wave_maker: {type: flap, height: 0, period: 1, absorption: true}
    raft:
      box: {min: [0.8, 0.3], max: [1, 0.5]}
      surface: no_slip
      free:
        density: 500
        velocity: [1, 0]
        lines:
          rope: {point: [0.8, 0.3], anchor: [0.1, 0.3], anchor_on: paddle, stiffness: 100}
          chain: {point: [0.8, 0.3], anchor: [0.3, 0], length: 0.7, stiffness: 100, mass_per_length: 1, diameter: 0.01, nodes: 4}
    block:
      box: {min: [1, 0], max: [1.2, 0.5]}
      free: {mass: 100, velocity: [0, -1]}
    gate:
      box: {min: [1.2, 0.4], max: [1.3, 0.8]}
      motion: {displacement: [-t * 1 m/s, 0], rotation: t * 1 rad/s}
  joints:
    rail: {slider: {point: [1.1, 0.2], axis: [0, 1]}, between: [block, ground], damping: 1}
  damping_zones:
    beach: {box: {min: [0.6, 0], max: [1.4, 0.8]}}
probes:
  place: {position_of: raft}
  torque: {torque_on: raft}
  pull: {tension_of: rope}
  rail: {travel_of: rail}
  keel: {point: [0.9, 0.3], field: pressure, riding_on: raft}
snapshots: {every: 1}
