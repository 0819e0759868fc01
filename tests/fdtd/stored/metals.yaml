# metals_version_1.h5 is the checkpoint of Wavemote 0.1.0 after 100 steps, and metals_version_1.csv its probe at the end.
wavemote: 1
domain: {min: [0, 0], max: [20 mm, 12 mm]}
time: {end: 600 ps}
materials:
  plasma: {drude: {plasma_frequency: 60 GHz, damping: 2 GHz}}
fdtd:
  spacing: 1 mm
  boundaries: pec
  bodies:
    post: {material: pec, circle: {center: [8.2 mm, 3.1 mm], radius: 2.3 mm}}
    block: {material: copper, box: {min: [12.4 mm, 0], max: [15.3 mm, 3.6 mm]}}
    drop: {material: plasma, circle: {center: [13 mm, 8.6 mm], radius: 2.2 mm}}
    film: {material: plasma, where: 17.1 mm < x < 17.3 mm}
  sheets:
    strip: {x: [5 mm, 9 mm], y: 9 mm, material: copper, thickness: 35 um}
  sources:
    feed: {dipole: [2 mm, 6.5 mm], field: Ey, pulse: {frequency: [5 GHz, 28 GHz]}}
probes:
  behind: {point: [19 mm, 6.5 mm], field: Ey, every: 20 ps}
