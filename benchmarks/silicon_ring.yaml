# A 500 x 220 nm silicon ring of 3 um radius in silica, 100 nm from a bus guide: a mode source, and two mode probes
# over 101 wavelengths.
wavemote: 1
title: A silicon ring beside a bus guide
report: none

parameters:
  dx: 20 nm
  radius: 3 um                # of the ring's axis
  width: 500 nm
  top: 110 nm                 # half the height
  gap: 100 nm
  bus: -(radius + width + gap)
  reach: radius + 1.2 um

domain:
  min: [-reach, bus - 1.2 um, -0.9 um]
  max: [reach, reach, 0.9 um]

time:
  end: 20 ps
  decay: 1e-5

fdtd:
  spacing: dx
  background: silica
  bodies:
    ring: {material: silicon, cylinder: {from: [0, 0, -top], to: [0, 0, top], radius: radius + width / 2}}
    hole: {material: silica, cylinder: {from: [0, 0, -top], to: [0, 0, top], radius: radius - width / 2}}
    guide: {material: silicon, box: {min: [-reach, bus - width / 2, -top], max: [reach, bus + width / 2, top]}}
  sources:
    feed:
      mode: {x: -reach + 0.3 um, y: [bus - 1.1 um, bus + 1.1 um], direction: +x}
      field: Ey
      pulse: {wavelength: [1450 nm, 1650 nm]}

probes:
  input:
    mode: {x: -reach + 0.7 um, y: [bus - 1.1 um, bus + 1.1 um]}
    wavelength: {from: 1500 nm, to: 1600 nm, count: 101}
  through:
    mode: {x: reach - 0.4 um, y: [bus - 1.1 um, bus + 1.1 um]}
    wavelength: {from: 1500 nm, to: 1600 nm, count: 101}
