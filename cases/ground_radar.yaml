wavemote: 1
title: A ground-radar scan across a buried pipe

parameters:
  dx: 5 mm
  position: 0 m              # of the middle between the antennas
  offset: 40 mm              # from the transmitter to the receiver
  depth: 0.4 m               # of the top of the pipe
  radius: 40 mm
  centre: 600 MHz            # of the Ricker wavelet
  delay: 1.4 / centre

domain:
  min: [-0.7 m, -0.65 m]
  max: [0.7 m, 50 mm]

time:
  end: 16 ns

materials:
  sand: {permittivity: 6, conductivity: 1 mS/m}

fdtd:
  spacing: dx
  background: sand
  bodies:
    sky: {material: air, box: {min: [-0.7 m, 0], max: [0.7 m, 50 mm]}}
    pipe: {material: pec, circle: {center: [0, -depth - radius], radius: radius}}
  sources:
    transmitter:
      dipole: [position - offset / 2, 0]
      field: Ez
      signal: (1 - 2 * (pi * centre * (t - delay))^2) * exp(-(pi * centre * (t - delay))^2)

probes:
  receiver: {point: [position + offset / 2, 0], field: Ez}

sweep:
  grid:
    position: {from: -0.6 m, to: 0.6 m, count: 41}
