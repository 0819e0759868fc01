wavemote: 1
title: A directional coupler of two silicon strips

parameters:
  dx: 40 nm
  half_width: 200 nm
  near: 260 nm                # from the middle to each strip's axis where they couple
  far: 660 nm                 # and at the ports
  half_length: 1 um
  bend: half_length + 2 um
  end: bend + 0.8 um
  top: 110 nm

domain:
  min: [-end, -1.4 um, -0.72 um]
  max: [end, 1.4 um, 0.72 um]

time:
  end: 1 ps
  decay: 1e-6

fdtd:
  spacing: dx
  pml_cells: 10
  background: silica
  mirrors: {z: pmc}
  bodies:
    upper:
      material: silicon
      polygon:
        z: [-top, top]
        vertices: [[-end, far + half_width], [-bend, far + half_width], [-half_length, near + half_width],
                   [half_length, near + half_width], [bend, far + half_width], [end, far + half_width],
                   [end, far - half_width], [bend, far - half_width], [half_length, near - half_width],
                   [-half_length, near - half_width], [-bend, far - half_width], [-end, far - half_width]]
    lower:
      material: silicon
      polygon:
        z: [-top, top]
        vertices: [[-end, -far + half_width], [-bend, -far + half_width], [-half_length, -near + half_width],
                   [half_length, -near + half_width], [bend, -far + half_width], [end, -far + half_width],
                   [end, -far - half_width], [bend, -far - half_width], [half_length, -near - half_width],
                   [-half_length, -near - half_width], [-bend, -far - half_width], [-end, -far - half_width]]
  sources:
    feed:
      mode: {x: -end + 0.2 um, y: [0, 1.36 um], direction: +x}
      field: Ey
      pulse: {wavelength: [1400 nm, 1700 nm]}

probes:
  through:
    mode: {x: end - 0.2 um, y: [0, 1.36 um]}
    wavelength: {from: 1500 nm, to: 1600 nm, count: 5}
  cross:
    mode: {x: end - 0.2 um, y: [-1.36 um, 0]}
    wavelength: {from: 1500 nm, to: 1600 nm, count: 5}
