# Every kind of sheet, wire, element and port, across the cuts of partitions and a periodic side.
wavemote: 1
domain: {min: [0, 0, 0], max: [24 mm, 12 mm, 10 mm]}
time: {end: 2 ns}
materials:
  board: {permittivity: [3, 3.3, 2.6], loss_tangent: 0.02}
  foam: {permittivity: 1.1}
fdtd:
  spacing: 1 mm
  lines: {z: [2 mm, 2.5 mm]}
  boundaries: {x: [pmc, pml], y: periodic, z: [pec, pml]}
  pml_cells: 4
  background: foam
  bodies:
    substrate: {material: board, box: {min: [0, 0, 0], max: [24 mm, 12 mm, 2 mm]}}
  sheets:
    strip: {x: [0, 24 mm], y: [5 mm, 7 mm], z: 2 mm, material: copper, thickness: 35 um}
    flag: {polygon: {vertices: [[9 mm, 8 mm], [17 mm, 9 mm], [12 mm, 12 mm]], z: 2 mm}}
    film: {x: 20 mm, z: [4 mm, 8 mm], resistance: 200 ohm}
  wires:
    loop: {points: [[4 mm, 0, 0], [4 mm, 0, 6 mm], [15 mm, 0, 6 mm], [15 mm, 7 mm, 6 mm]], radius: 0.03 mm}
    post: {from: [12 mm, 11 mm, 0], to: [12 mm, 11 mm, 8 mm], radius: 0.24 mm}
  elements:
    trap: {lumped: {x: [8 mm, 16 mm], y: 6 mm, z: [0, 2 mm]}, direction: +z, resistance: 90 ohm, inductance: 2 nH,
           capacitance: 0.2 pF, connection: series}
    coil: {lumped: {x: 15 mm, y: [3 mm, 7 mm], z: 6 mm}, inductance: 1 nH}
  ports:
    line: {microstrip: {x: 0, y: [5 mm, 7 mm], z: [0, 2 mm]}, reference: {x: 7 mm}}
    foot: {lumped: {x: 4 mm, y: 0, z: [0, 2 mm]}}
    gap: {lumped: {x: 12 mm, y: 11 mm, z: [4 mm, 7 mm]}, direction: -z}
    end: {wave: {x: 24 mm, direction: -x}, reference: {x: 22.4 mm}}
  sources:
    drive: {port: all, pulse: {frequency: [0, 14 GHz]}}
probes:
  S: {s_parameters: [line, foot, gap], frequency: [9 GHz, 4 GHz]}
  mixed: {s_parameters: [end, line], frequency: [9 GHz, 4 GHz]}
  guide: {line: end, frequency: 4 GHz}
  Z: {impedance: line, frequency: 5 GHz}
  terminals: {port: gap}
  near: {point: [12 mm, 6 mm, 5 mm], field: E}
