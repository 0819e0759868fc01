wavemote: 1
title: Impedance of a half-wave wire dipole

parameters:
  dx: 1 mm
  length: 150 mm
  margin: 15 mm

domain:
  min: [-margin, -margin, -length / 2 - margin]
  max: [margin, margin, length / 2 + margin]

time:
  end: 40 ns
  decay: 1e-7

fdtd:
  spacing: dx
  wires:
    dipole: {from: [0, 0, -length / 2], to: [0, 0, length / 2]}
  ports:
    feed: {lumped: {x: 0, y: 0, z: [0, dx]}, impedance: 73 ohm}   # it cuts the wire
  sources:
    drive: {port: feed, pulse: {frequency: [0, 3 GHz]}}

probes:
  Z: {impedance: feed, frequency: {from: 0.6 GHz, to: 1.4 GHz, count: 401}}
  S: {s_parameters: feed, frequency: {from: 0.6 GHz, to: 1.4 GHz, count: 401}}
  terminals: {port: feed}
  pattern:
    radiation: {center: [0, 0, 0], size: [margin, margin, length + margin]}
    frequency: [0.8 GHz, 0.95 GHz, 1.1 GHz]
