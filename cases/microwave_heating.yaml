# A closed cell of water in a microwave cavity, fed from above through a waveguide. The standing wave heats the
# water unevenly, the warm water rises, and its permittivity falls as it warms. Powers are for each metre of depth.
wavemote: 1
title: Water heated and convecting in a microwave cavity

parameters:
  power: 10 kW/m
  interval: 0.5 s
  dx: 1.25 mm
  dp: 1 mm
  width: 120 mm
  height: 90 mm
  guide: 80 mm

domain:
  min: [-width / 2, 0]
  max: [width / 2, height + 30 mm]

time:
  end: 20 s

sph:
  domain: {min: [-40 mm, 15 mm], max: [20 mm, 45 mm]}
  spacing: dp
  boundaries: no_slip
  fluids:
    load: {material: water, box: {min: [-40 mm, 15 mm], max: [20 mm, 45 mm]}}
  heat:
    temperature: 293.15 K
    # The water fills its cell, so only the differences of its weight matter.
    gravity: [0, -9.81 m/s^2]

materials:
  glass: {permittivity: 4.7}

fdtd:
  spacing: dx
  boundaries: {x: pec, y: [pec, pml]}
  bodies:
    cell: {material: glass, box: {min: [-42.5 mm, 12.5 mm], max: [22.5 mm, 47.5 mm]}}
    inside: {material: air, box: {min: [-40 mm, 15 mm], max: [20 mm, 45 mm]}}
    left: {material: pec, box: {min: [-width / 2, height], max: [-guide / 2, height + 30 mm]}}
    right: {material: pec, box: {min: [guide / 2, height], max: [width / 2, height + 30 mm]}}
  sources:
    magnetron:
      mode: {y: height + 20 mm, direction: -y}
      field: Ez
      continuous: {frequency: 2.45 GHz}

coupling:
  interval: interval
  heating: {source_power: power}
  materials:
    # Simple curves through water's values at 2.45 GHz, from 20 to 60 C.
    water:
      permittivity: 78.6 - 0.31 * (temperature - 293.15 K) / 1 K
      loss_factor: 10.5 / (1 + (temperature - 293.15 K) / 27 K)

probes:
  power: {heating: all}
  heat: {heat: all, every: 0.1 s}
  top: {point: [-10 mm, 42 mm], field: temperature, every: 0.1 s}
  bottom: {point: [-10 mm, 18 mm], field: temperature, every: 0.1 s}

snapshots:
  every: 0.5 s
  fields: [temperature, heating, velocity, Ez, fill]
