wavemote: 1
title: An inductive iris in a copper WR-90 guide, between wave ports

parameters:
  a: 22.86 mm
  b: 10.16 mm
  wall: 1.27 mm
  opening: 12 mm
  thickness: 2 mm
  dx: 0.5 mm

domain:
  min: [-10 mm, -a / 2 - wall, -b / 2 - wall]
  max: [10 mm, a / 2 + wall, b / 2 + wall]

time:
  end: 10 ns
  decay: 1e-8

fdtd:
  spacing: dx
  boundaries: {x: pml, y: pec, z: pec}
  mirrors: {y: pmc, z: pec}
  background: copper
  bodies:
    before: {material: air, box: {min: [-11 mm, -a / 2, -b / 2], max: [-thickness / 2, a / 2, b / 2]}}
    after: {material: air, box: {min: [thickness / 2, -a / 2, -b / 2], max: [11 mm, a / 2, b / 2]}}
    window: {material: air, box: {center: [0, 0, 0], size: [2 * thickness, opening, b]}}
  ports:
    input: {wave: {x: -10 mm, direction: +x}, reference: {x: -thickness / 2}}
    output: {wave: {x: 10 mm, direction: -x}, reference: {x: thickness / 2}}
  sources:
    drive: {port: all, pulse: {frequency: [8.2 GHz, 12.4 GHz]}}

probes:
  S: {s_parameters: all, frequency: {from: 8.2 GHz, to: 12.4 GHz, count: 43}}
  guide: {line: input, frequency: {from: 8.2 GHz, to: 12.4 GHz, count: 43}}
