wavemote: 1
domain: {min: [0, 0], max: [0.4, 0.4]}
time: {end: 2 ms}
materials:
  mud: {density: 1500, yield_stress: 50, consistency: 2, flow_index: 0.5, interfacial_tension: {water: 5}}
sph:
  spacing: 0.1
  smoothing_ratio: 1
  gravity: [0, -9.81]
  boundaries: {x: {wall: {contact_angle: 60 deg}}, y: [{no_slip: {contact_angle: 120 deg}}, open]}
  fluids:
    pond: {material: water, where: y < 0.3}
    bed: {material: mud, where: y < 0.2}
  bodies: {step: {box: {min: [0.3, 0], max: [0.4, 0.1]}, surface: no_slip}}
probes: {load: {force_on: step}}
