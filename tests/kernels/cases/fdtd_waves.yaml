# run: --device 0 --device 0
wavemote: 1
title: An oblique wave, a mode and a beam, with their probes
domain: {min: [0, 0], max: [12 mm, 10 mm]}
time: {end: 8 ps}
materials:
  flesh: {permittivity: 2, conductivity: 1, density: 1000}
fdtd:
  spacing: 1 mm
  pml_cells: 2
  bodies:
    ball: {material: flesh, circle: {center: [6 mm, 5 mm], radius: 1.3 mm}}
  sources:
    wave: {plane_wave: {box: {x: [3 mm, 9 mm], y: [2 mm, 8 mm]}, direction: [2, 1]}, field: Hz, pulse: {frequency: [10 GHz, 20 GHz]}}
    feed: {mode: {x: 1 mm}, field: Hz, pulse: {frequency: [10 GHz, 20 GHz]}}
    laser: {gaussian_beam: {x: 11 mm, direction: -x, waist: 13 mm}, field: Hz, pulse: {frequency: [10 GHz, 20 GHz]}}
probes:
  port: {mode: {x: 10 mm}, frequency: 15 GHz}
  totals: {radiation: all, frequency: 15 GHz}
  dose: {specific_absorption_rate: {y: 5 mm}, frequency: 15 GHz}
