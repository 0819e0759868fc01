# run: --device 0 --device 0
# run: "WAVEMOTE_FDTD_TUNING=whole_rows=1 slabs=2" --set fdtd.update=in_place --set fdtd.boundaries.y=pec
wavemote: 1
title: A round conductor with a surface impedance
domain: {min: [0, 0], max: [8 mm, 8 mm]}
time: {end: 6 ps}
fdtd:
  spacing: 1 mm
  boundaries: {x: pec, y: periodic}
  bodies:
    post: {material: copper, circle: {center: [4.2 mm, 3.9 mm], radius: 2.2 mm}}
  sources:
    feed: {dipole: [1 mm, 1 mm], field: Ez, pulse: {frequency: [0, 25 GHz]}}
