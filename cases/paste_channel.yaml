# A Herschel-Bulkley paste flows between two plates. With G = density * drive, it moves as a plug within
# yield / G of the middle. `--set yield=0Pa` gives a power-law liquid, and `--set index=1` a Bingham plastic.
wavemote: 1
title: A paste between two plates

parameters:
  gap: 20 mm
  drive: 2 m/s^2
  yield: 6 Pa
  consistency: 1.5            # Pa s^index
  index: 0.6
  across: 40

domain:
  min: [0, -gap / 2]
  max: [8 * gap / across, gap / 2]

time:
  end: 1.5 s

materials:
  paste: {density: 1000, consistency: consistency, flow_index: index, yield_stress: yield}

sph:
  spacing: gap / across
  gravity: [drive, 0]
  boundaries: {x: periodic, y: no_slip}
  fluids:
    channel: {material: paste, where: y < gap}

probes:
  centre: {point: [0, 0], field: velocity, every: 10 ms}

snapshots:
  every: 0.5 s
  fields: [velocity, shear_rate, shear_stress]
