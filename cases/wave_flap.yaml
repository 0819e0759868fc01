# A wave-energy converter: a buoyant flap on a hinge at the bed, whose damper takes the power. The two pairs of
# gauges, each a quarter of a wavelength apart, tell the waves that come from those that go.
wavemote: 1
title: A hinged flap that takes power from waves

parameters:
  dp: 20 mm
  depth: 0.4 m
  height: 0.08 m
  period: 1.2 s
  wavelength: 1.936 m         # of this period in this depth
  face: 0.2 m                 # of the paddle
  place: face + wavelength    # of the flap
  length: place + 1.6 * wavelength
  top: depth + 0.2 m

domain:
  min: [0, 0]
  max: [length, top]

time:
  end: 10 * period

sph:
  spacing: dp
  gravity: [0, -9.81 m/s^2]
  boundaries: {x: wall, y: [wall, open]}
  fluids:
    flume:
      material: water
      box: {min: [face, 0], max: [length, depth]}
  bodies:
    paddle:
      box: {min: [face - 4 * dp, 0], max: [face, top]}
      wave_maker: {height: height, period: period, absorption: true}
    flap:
      box: {min: [place - 0.04 m, 0], max: [place + 0.04 m, 0.54 m]}
      free: {density: 300 kg/m^3}
  joints:
    hinge:
      hinge: {point: [place, 0]}
      between: [flap, ground]
      stiffness: 60 N/rad
      damping: 60 N*s/rad
      stops: [-40 deg, 40 deg]
  damping_zones:
    beach:
      box: {min: [length - wavelength, 0], max: [length, top]}

probes:
  swing: {travel_of: hinge, every: 10 ms}
  power: {power_of: hinge, every: 10 ms}
  bearing: {reaction_of: hinge, every: 10 ms}
  far_before: {surface_height: [place - 0.5 * wavelength], every: 10 ms}
  before: {surface_height: [place - 0.25 * wavelength], every: 10 ms}
  behind: {surface_height: [place + 0.25 * wavelength], every: 10 ms}
  far_behind: {surface_height: [place + 0.5 * wavelength], every: 10 ms}

snapshots:
  every: 0.1 s
