# Every kind of metal surface, across the cuts between ranks, a periodic side and the absorbing layers.
wavemote: 1
domain: {min: [0, 0, 0], max: [22 mm, 14 mm, 12 mm]}
time: {end: 250 ps}
materials:
  carbon: {conductivity: 3e4}
  film: {conductivity: 500}
  plasma: {drude: {plasma_frequency: 60 GHz, damping: 2 GHz}}
fdtd:
  spacing: 1 mm
  pml_cells: 4
  boundaries: {x: pml, y: periodic, z: [pec, pmc]}
  bodies:
    floor: {material: carbon, where: z < 1.3 mm + 0.04 * x}
    ball: {material: copper, sphere: {center: [11.2 mm, 7.1 mm, 6.3 mm], radius: 2.6 mm}}
    foil: {material: carbon, box: {center: [17 mm, 6 mm, 7 mm], size: [0.3 mm, 7 mm, 6 mm]}, rotate: [0 deg, 15 deg, 25 deg]}
    coat: {material: film, sphere: {center: [11.2 mm, 7.1 mm, 6.3 mm], radius: 4.2 mm}, hollow: 5 um}
    drop: {material: plasma, sphere: {center: [3.5 mm, 7.3 mm, 8 mm], radius: 2.2 mm}}
    pin: {material: copper, cylinder: {from: [20.2 mm, 13 mm, 1 mm], to: [20.2 mm, 13 mm, 9 mm], radius: 0.1 mm}}
  sheets:
    strip: {x: [2 mm, 15 mm], y: [0, 2 mm], z: 5 mm, material: carbon, thickness: 0.1 mm}
  sources:
    feed: {dipole: [6.3 mm, 12.6 mm, 3.4 mm], field: Ez, pulse: {frequency: [5 GHz, 28 GHz]}}
    loop: {dipole: [14 mm, 13.7 mm, 2.2 mm], field: Hx, pulse: {frequency: [5 GHz, 28 GHz]}}
probes:
  near: {point: [19 mm, 3 mm, 4 mm], field: E}
  held: {energy: all, every: 20 ps}
