wavemote: 1
title: A notch filter of lumped parts in a copper microstrip

parameters:
  dx: 0.25 mm
  height: 0.8 mm
  strip: 1.5 mm
  line: 12 mm                # from each port to the middle
  margin: 3 mm

domain:
  min: [-line - 2 mm, -margin, 0]
  max: [line + 2 mm, margin, height + margin]

time:
  end: 20 ns
  decay: 1e-7

materials:
  laminate: {permittivity: [4.6, 4.6, 4.2], loss_tangent: 0.02}   # glass weave makes it denser in its plane

fdtd:
  spacing: dx
  lines: {z: [{from: 0, to: height, count: 4}]}
  boundaries: {x: pml, y: pml, z: [pec, pml]}
  pml_cells: 8
  bodies:
    board: {material: laminate, box: {min: [-line - 2 mm, -margin, 0], max: [line + 2 mm, margin, height]}}
  sheets:
    trace: {x: [-line, line], y: [-strip / 2, strip / 2], z: height, material: copper, thickness: 35 um}
  elements:
    trap:
      lumped: {x: -2 mm, y: 0, z: [0, height]}
      resistance: 0.5 ohm
      inductance: 2 nH
      capacitance: 0.5 pF
      connection: series
  ports:
    input: {microstrip: {x: -line, y: [-strip / 2, strip / 2], z: [0, height]}, reference: {x: -3 mm}}
    output: {microstrip: {x: line, y: [-strip / 2, strip / 2], z: [0, height]}, reference: {x: 0}}
  sources:
    drive: {port: all, pulse: {frequency: [0, 10 GHz]}}

probes:
  S: {s_parameters: all, frequency: {from: 1 GHz, to: 9 GHz, count: 201}}
  trace: {line: input, frequency: {from: 1 GHz, to: 9 GHz, count: 33}}
