wavemote: 1
title: The line-fed patch antenna of Sheen, Ali, Abouzahra and Kong (1990)

parameters:
  dx: 0.4 mm
  height: 0.794 mm
  width: 12.45 mm
  length: 16 mm
  strip: 2.46 mm
  inset: 2.09 mm             # from the patch's corner to the strip
  line: 14 mm
  margin: 5 mm

domain:
  min: [-margin, -line, 0]
  max: [width + margin, length + margin, height + margin]

time:
  end: 10 ns
  decay: 1e-6

materials:
  duroid: {permittivity: 2.2}

fdtd:
  spacing: dx
  grading: automatic
  boundaries: {x: pml, y: pml, z: [pec, pml]}   # the low side is the ground
  pml_cells: 8
  bodies:
    substrate: {material: duroid, box: {min: [-margin, -line, 0], max: [width + margin, length + margin, height]}}
  sheets:
    patch: {x: [0, width], y: [0, length], z: height}
    strip: {x: [inset, inset + strip], y: [-line + 1 mm, 0], z: height}
  ports:
    feed:
      microstrip: {x: [inset, inset + strip], y: -line + 1 mm, z: [0, height]}
      reference: {y: 0}
  sources:
    drive: {port: feed, pulse: {frequency: [0, 22 GHz]}}

probes:
  S: {s_parameters: feed, frequency: {from: 1 GHz, to: 20 GHz, count: 951}}
  strip: {line: feed, frequency: {from: 1 GHz, to: 20 GHz, count: 39}}
