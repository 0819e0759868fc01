wavemote: 1
title: A pulse steepens in a Kerr medium, and grows a third harmonic

parameters:
  wavelength: 1 um
  cells: 100                  # in a wavelength
  length: 20 * wavelength
  peak: 1e9                   # in V/m
  cycle: wavelength / c0

domain:
  min: [-wavelength, 0]
  max: [length + wavelength, wavelength / 4]

time:
  end: length / c0 + 16 * cycle

materials:
  gas: {permittivity: 1, kerr: 3e-21 m^2/V^2}

fdtd:
  spacing: wavelength / 12
  lines:                      # nothing changes along y, so only x is fine
    x: {from: -wavelength, to: length + wavelength, count: round(length / wavelength + 2) * cells + 1}
  boundaries: {x: pml, y: periodic}
  bodies:
    cell: {material: gas, box: {min: [0, 0], max: [length, wavelength]}}
  sources:
    laser:
      plane_wave: {x: -wavelength / 2, direction: +x}
      field: Ez
      signal: peak * sin(2 * pi * t / cycle) * exp(-(t / cycle - 7)^2 / 4)

probes:
  entry: {point: [0, 0], field: Ez}
  exit: {point: [length, 0], field: Ez}
