wavemote: 1
title: Scattering and absorption by a gold cylinder

parameters:
  dx: 1 nm
  radius: 50 nm
  angle: 0 deg                # of the light, from +x

domain:
  min: [-1.6 * radius, -1.6 * radius]
  max: [1.6 * radius, 1.6 * radius]

time:
  end: 200 fs
  decay: 1e-7

fdtd:
  spacing: dx
  bodies:
    wire: {material: gold, circle: {center: [0, 0], radius: radius}}
  sources:
    light:
      plane_wave: {box: {center: [0, 0], size: [2.6 * radius, 2.6 * radius]}, direction: {phi: angle}}
      field: Hz               # E lies across the wire, and excites its plasmon
      pulse: {wavelength: [400 nm, 800 nm]}

probes:
  scattered:
    scattering: {box: {center: [0, 0], size: [2.9 * radius, 2.9 * radius]}}
    wavelength: {from: 400 nm, to: 800 nm, count: 41}
  absorbed:
    absorption: {box: {center: [0, 0], size: [2.3 * radius, 2.3 * radius]}}
    wavelength: {from: 400 nm, to: 800 nm, count: 41}
  heat:
    absorbed_power: {center: [0, 0], size: [2.3 * radius, 2.3 * radius]}
    wavelength: 500 nm
  pattern:
    far_field: {box: {center: [0, 0], size: [2.9 * radius, 2.9 * radius]}}
    wavelength: 500 nm
