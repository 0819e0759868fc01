wavemote: 1
title: Poles in a layout whose bars overlap, and in a mesh with a mirrored part

domain: {min: [-100 nm, -40 nm], max: [100 nm, 40 nm]}
time: {end: 2 fs}

fdtd:
  spacing: 10 nm
  boundaries: {x: pml, y: periodic}
  bodies:
    bars: {material: gold, gds: {file: bars.gds, layer: 1}, translate: [-30 nm, 0]}
    parts: {material: gold, stl: {file: parts.stl, scale: 0.5 nm, translate: [5 nm, -20 nm, 0]}}
  sources:
    light:
      plane_wave: {x: -80 nm, direction: +x}
      field: Ey
      pulse: {wavelength: [450 nm, 1000 nm]}

probes:
  gauge: {point: [-70 nm, 10 nm], field: Ey}

report: none
