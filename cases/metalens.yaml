# A lens 7 um across, of 317 titania pillars on glass, focuses red light 5 um above them. It has 69 million cells, so
# it wants a GPU; --set dx=50nm gives a rough look.
wavemote: 1
title: A lens of titania pillars on glass
parameters: {dx: 20 nm, pitch: 350 nm, rings: 10, height: 600 nm, focal_length: 5 um, edge: rings * pitch + 0.5 um}

domain: {min: [-edge, -edge, -0.6 um], max: [edge, edge, height + focal_length + 1 um]}
time: {end: 300 fs, decay: 1e-5}
materials: {titania: {index: 2.4}, glass: {index: 1.457}}

fdtd:
  spacing: dx
  sources:
    light: {plane_wave: {z: -0.4 um, direction: +z}, field: Ex, pulse: {wavelength: [570 nm, 710 nm]}}
  bodies:
    wafer: {material: glass, box: {min: [-edge, -edge, -0.6 um], max: [edge, edge, 0]}}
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
  focal_plane: {fields: {z: height + focal_length}, field: E, wavelength: [600 nm, 633 nm, 670 nm]}
  axial_plane: {fields: {y: 0}, field: E, wavelength: 633 nm}
