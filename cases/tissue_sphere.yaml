wavemote: 1
title: The specific absorption rate in a ball of tissue beside a dipole

parameters:
  dx: 2.5 mm
  radius: 40 mm

domain:
  min: [-radius - 30 mm, -radius - 10 mm, -radius - 10 mm]
  max: [radius + 10 mm, radius + 10 mm, radius + 10 mm]

time:
  end: 40 ns
  decay: 1e-7

materials:
  tissue: {permittivity: 41.5, conductivity: 0.97, density: 1000}

fdtd:
  spacing: dx
  pml_cells: 8
  mirrors: {y: pmc, z: pec}
  bodies:
    head: {material: tissue, sphere: {center: [0, 0, 0], radius: radius}}
  sources:
    antenna: {dipole: [-radius - 15 mm, 0, 0], field: Ez, pulse: {frequency: [0.4 GHz, 1.4 GHz]}}

probes:                       # for a current moment of 1 A m
  local: {specific_absorption_rate: {z: 0}, frequency: 900 MHz}
  averaged:
    specific_absorption_rate: {center: [0, 0, 0], size: [2.1 * radius, 2.1 * radius, 2.1 * radius]}
    mass: 10 g
    frequency: 900 MHz
  totals:                     # its efficiency is the share of the power that escapes
    radiation: {min: [-radius - 25 mm, -radius - 5 mm, -radius - 5 mm], max: [radius + 5 mm, radius + 5 mm, radius + 5 mm]}
    frequency: {from: 0.6 GHz, to: 1.2 GHz, count: 7}
