# A flap makes an irregular sea and absorbs what comes back. A buoy rides it on two lines that go slack and snap
# taut, with a damper to the bed that stands for a wave-energy converter.
wavemote: 1
title: A moored buoy in an irregular sea

parameters:
  dp: 25 mm
  depth: 0.4 m
  width: 0.6 m

domain:
  min: [-0.3 m, 0, 0]
  max: [3.5 m, width, 0.7 m]

time:
  end: 12 s

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: {x: wall, y: periodic, z: [wall, open]}
  fluids:
    sea:
      material: water
      box: {min: [0, 0, 0], max: [3.5 m, width, depth]}
  bodies:
    flap:
      box: {min: [-3 * dp, 0, 0], max: [0, width, 0.6 m]}
      wave_maker: {type: flap, spectrum: jonswap, height: 0.1 m, period: 1.1 s, seed: 7, absorption: true}
    buoy:
      cylinder: {from: [1.2 m, width / 2, 0.325 m], to: [1.2 m, width / 2, 0.475 m], radius: 0.125 m}
      free:
        density: 500 kg/m^3
        center: [1.2 m, width / 2, 0.38 m]
        locked: [yaw]
        lines:
          fore: {point: [1.1 m, width / 2, 0.325 m], anchor: [0.6 m, width / 2, 0], length: 0.61 m, stiffness: 800 N/m}
          aft: {point: [1.3 m, width / 2, 0.325 m], anchor: [1.8 m, width / 2, 0], length: 0.61 m, stiffness: 800 N/m}
        springs:
          converter: {point: [1.2 m, width / 2, 0.325 m], anchor: [1.2 m, width / 2, 0], stiffness: 0, damping: 10 N*s/m}
  damping_zones:
    beach:
      box: {min: [2.1 m, 0, 0], max: [3.5 m, width, 0.7 m]}

probes:
  sea: {surface_height: [0.7 m, width / 2], every: 20 ms}
  buoy: {position_of: buoy, every: 20 ms}
  attitude: {attitude_of: buoy, every: 20 ms}
  fore: {tension_of: fore, every: 5 ms}
  converter: {tension_of: converter, every: 20 ms}

snapshots:
  every: 0.1 s
