# run: WAVEMOTE_SPH_TUNING=1,4
# Heat with two liquids and every kind of wall, and every kind of calc, from formulas and from a file.
wavemote: 1
parameters: {across: 8, diffusivity: 1e-3 m^2/s, lifetime: 0.1 s, drift: 0.5 m/s, stirring: 1 K/s, power: 1e6 W/m^3}
domain: {min: [0, 0], max: [0.1, 0.1]}
time: {end: 0.7 ms}
materials:
  oil: {density: 900, kinematic_viscosity: 1e-4, thermal_conductivity: 900, specific_heat: 2000, thermal_expansion: 7e-4}
sph:
  spacing: 0.1 / across
  gravity: [0, -9.81]
  fluids:
    below: {material: water, box: {min: [0, 0], max: [0.1, 0.04]}, velocity: [drift, 0]}
    above: {material: oil, box: {min: [0, 0.04], max: [0.1, 0.08]}, velocity: [-drift, 0]}
  bodies:
    block: {box: {min: [0.04, 0], max: [0.06, 0.02]}}
  heat:
    temperature: {below: 300 K, above: 310 K + x * 50 K/m}
    walls: {min_x: 320 K + 1 K * sin(t / lifetime), block: {heat_flux: 1e5 W/m^2}, max_x: insulated}
    heating: power * exp(-t / lifetime)
  properties:
    dye: {initial: {above: 1}, walls: {min_y: 2 + sin(t / lifetime), block: 0}}
    half: {unit: Pa}
    slope: {unit: 1/m, vector: true}
    glow: {unit: K}
    peak: {unit: Pa}
  calcs:
    halving: {set: {half: pressure / 2}}
    gradient: {set: {slope: sum(b.volume * (b.dye - dye) * grad_W)}}
    spreading:
      rates:
        dye: 2 * diffusivity * (sum(b.volume * F * (b.dye - dye)) + wall_sum(b.volume * F * (b.dye - dye)))
        glow: sum(b.volume * W * exp(-r / h) * log(h / r) * (b.temperature - temperature)) / lifetime
      largest_step: 0.125 * h^2 / diffusivity
    forces: {file: own_calcs.cl}
    record: {after_step: {peak: "max(peak, 2 * half)"}}
probes:
  dye: {mean: dye}
  slope: {point: [0.03, 0.04], field: slope}
  heat: {heat: all}
  hot: {heat_flow: min_x}
  block: {heat_flow: block}
snapshots: {every: 0.1 s}
