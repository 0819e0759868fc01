# run: --device 0 --device 0
wavemote: 1
title: Ports in turn, an element, a metal sheet, a wire and a laminate
domain: {min: [0, 0, 0], max: [7 mm, 3 mm, 3 mm]}
time: {end: 6 ps}
materials:
  board: {permittivity: [3, 3.3, 2.6], loss_tangent: 0.02}
fdtd:
  spacing: 1 mm
  boundaries: {x: pmc, y: periodic, z: pec}
  bodies:
    substrate: {material: board, polygon: {vertices: [[0, 0], [7 mm, 0], [7 mm, 3 mm], [0, 2.5 mm]], z: [0, 1 mm]}}
  sheets:
    strip: {x: [0, 7 mm], y: [1 mm, 2 mm], z: 1 mm, material: copper, thickness: 35 um}
  wires:
    post: {from: [5 mm, 0, 0], to: [5 mm, 0, 2 mm], radius: 0.1 mm}
  elements:
    coil: {lumped: {x: 3 mm, y: 1 mm, z: [0, 1 mm]}, inductance: 1 nH}
  ports:
    line: {microstrip: {x: 0, y: [1 mm, 2 mm], z: [0, 1 mm]}, reference: {x: 7 mm}}
    foot: {lumped: {x: 5 mm, y: 0, z: [0, 1 mm]}}
  sources:
    drive: {port: all, pulse: {frequency: [0, 14 GHz]}}
probes:
  S: {s_parameters: all, frequency: 9 GHz}
