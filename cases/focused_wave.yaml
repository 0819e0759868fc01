# A piston sends short waves first and long ones after them, so that all their crests meet in one place.
wavemote: 1
title: A focused wave group

parameters:
  dp: 20 mm
  depth: 0.4 m
  crest: 50 mm
  focus: 2.5 m                # from the paddle's face
  length: focus + 3.5 m

domain:
  min: [-0.2 m, -depth]
  max: [length, 0.2 m]

time:
  end: 9 s

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    flume:
      material: water
      box: {min: [0, -depth], max: [length, 0]}
  bodies:
    paddle:
      box: {min: [-4 * dp, -depth], max: [0, 0.2 m]}
      wave_maker: {spectrum: focused, height: crest, period: 1.4 s, focus: {position: focus, time: 6.5 s}}
  damping_zones:
    beach:
      box: {min: [focus + 1 m, -depth], max: [length, 0.2 m]}

probes:
  before: {surface_height: [focus / 2], every: 10 ms}
  at_focus: {surface_height: [focus], every: 10 ms}
  paddle: {position_of: paddle, every: 20 ms}

snapshots:
  every: 0.25 s
