# A float slides on a mast, which stands on a ball joint at the bed and is stayed by two chains. The damper between
# float and mast takes the waves' power.
wavemote: 1
title: A point absorber on a mast

parameters:
  dp: 25 mm
  depth: 0.4 m
  width: 0.5 m
  place: 1.2 m

domain:
  min: [-0.2 m, -width / 2, 0]
  max: [3.2 m, width / 2, 0.65 m]

time:
  end: 6 s

sph:
  spacing: dp
  gravity: [0, 0, -9.81 m/s^2]
  boundaries: {x: wall, y: wall, z: [wall, open]}
  fluids:
    sea:
      material: water
      box: {min: [0, -width / 2, 0], max: [3.2 m, width / 2, depth]}
  bodies:
    paddle:
      box: {min: [-3 * dp, -width / 2, 0], max: [0, width / 2, 0.6 m]}
      wave_maker: {height: 0.1 m, period: 1.1 s, absorption: true}
    mast:
      cylinder: {from: [place, 0, 0], to: [place, 0, 0.25 m], radius: 0.05 m}
      free:
        density: 600 kg/m^3
        lines:
          fore: {point: [place - 0.05 m, 0, 0.25 m], anchor: [place - 0.8 m, 0, 0], length: 0.83 m, stiffness: 1000 N/m,
                 mass_per_length: 0.3 kg/m, diameter: 7 mm, drag: 2.4}
          aft: {point: [place + 0.05 m, 0, 0.25 m], anchor: [place + 0.8 m, 0, 0], length: 0.83 m, stiffness: 1000 N/m,
                mass_per_length: 0.3 kg/m, diameter: 7 mm, drag: 2.4}
    float:
      cylinder: {from: [place, 0, depth - 0.075 m], to: [place, 0, depth + 0.075 m], radius: 0.125 m}
      free: {density: 400 kg/m^3}
  joints:
    foot: {ball: {point: [place, 0, 0]}, between: [mast, ground], stiffness: 2 N*m/rad, stops: 25 deg}
    converter:
      slider: {point: [place, 0, 0.25 m], axis: [0, 0, 1]}
      between: [float, mast]
      stiffness: 100 N/m
      rest: -0.07 m
      damping: 20 N*s/m
      friction: 0.2 N
      stops: [-0.05 m, 0.05 m]
  damping_zones:
    beach:
      box: {min: [2 m, -width / 2, 0], max: [3.2 m, width / 2, 0.65 m]}

probes:
  tilt: {travel_of: foot, every: 10 ms}
  stroke: {travel_of: converter, every: 10 ms}
  power: {power_of: converter, every: 10 ms}
  foot: {reaction_of: foot, every: 10 ms}
  fore: {tension_of: fore, every: 5 ms}

snapshots:
  every: 0.1 s
