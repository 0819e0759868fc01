# The run ends just above the pillars, and `projection` carries the light on to the focus.
wavemote: 1
title: The focus of a small lens of pillars, by projection
parameters: {dx: 25 nm, pitch: 350 nm, rings: 4, height: 600 nm, focal_length: 2 um, edge: rings * pitch + 0.7 um, room: 300 nm}

domain: {min: [-edge, -edge, -0.4 um], max: [edge, edge, height + room]}
time: {end: 400 fs, decay: 1e-5}
materials: {titania: {index: 2.4}, glass: {index: 1.457}}

fdtd:
  spacing: dx
  mirrors: {x: pec, y: pmc}
  sources:
    light: {gaussian_beam: {z: -0.2 um, direction: +z, waist: edge / 2}, field: Ex, pulse: {wavelength: [605 nm, 700 nm]}}
  bodies:
    wafer: {material: glass, box: {min: [-edge, -edge, -0.4 um], max: [edge, edge, 0]}}
    pillar:
      repeat:
        i: 2 * rings + 1
        j: 2 * rings + 1
        with:
          u: (i - rings) * pitch
          v: (j - rings) * pitch
          lead: mod((hypot(hypot(u, v), focal_length) - focal_length) / 633 nm, 1)   # in waves, over the middle
      where: (i - rings)^2 + (j - rings)^2 <= rings^2
      material: titania
      cylinder:
        from: [u, v, 0]
        to: [u, v, height]
        radius: 1 nm * min(170.2 - 216.4 * lead + 245.8 * lead^2 - 129.6 * lead^3, 150)   # fits a lone pillar's mode

probes:
  focus: {projection: {z: height + 100 nm}, at: [0, 0, height + focal_length], field: Ex, wavelength: {from: 610 nm, to: 690 nm, count: 17}}
  focal_plane:
    projection: {z: height + 100 nm}
    at: {x: {from: -1.5 um, to: 1.5 um, count: 41}, y: {from: -1.5 um, to: 1.5 um, count: 41}, z: height + focal_length}
    field: Ex
    wavelength: 633 nm
  axial_plane:
    projection: {z: height + 100 nm}
    at: {x: {from: -2 um, to: 2 um, count: 41}, y: 0, z: {from: 1 um, to: 6 um, count: 81}}
    field: Ex
    wavelength: 633 nm
