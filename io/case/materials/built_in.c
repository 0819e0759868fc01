#include "io/case/materials/built_in.h"

const wm_built_in_material wm_built_in_materials[] = {
    {"water",
     "density: 1000 kg/m^3\n"
     "kinematic_viscosity: 1e-6 m^2/s\n"
     "thermal_conductivity: 0.598 W/m/K\n"
     "specific_heat: 4184 J/kg/K\n"
     "thermal_expansion: 2.07e-4 K^-1\n"
     "permittivity: 4.9\n"
     "debye: [{strength: 75.2, relaxation_time: 9.231 ps}]\n"
     "band: {frequency: [0, 100 GHz]}\n",
     "The customary round values; at 20 C the IAPWS formulations give 998.2 kg/m^3 and 1.003e-6 m^2/s, and "
     "the thermal values. One "
     "Debye pole for pure water at that temperature"},
    {"air",
     "density: 1.225 kg/m^3\n"
     "kinematic_viscosity: 1.4607e-5 m^2/s\n"
     "thermal_conductivity: 0.02533 W/m/K\n"
     "specific_heat: 1005 J/kg/K\n"
     "thermal_expansion: 1 / (288.15 K)\n"
     "permittivity: 1\n"
     "band: {frequency: [0, 1500 THz]}\n",
     "U.S. Standard Atmosphere 1976, at sea level and 15 C. Its index is taken as 1, which is within 0.04%"},
    {"vacuum", "permittivity: 1\n", "By definition"},
    {"pec", "perfect_conductor: true\n", "By definition"},
    {"copper",
     "conductivity: 5.8e7 S/m\n"
     "band: {frequency: [0, 1 THz]}\n",
     "The International Annealed Copper Standard, at 20 C"},
    {"gold",
     "drude: [{plasma_frequency: sqrt(0.760) * 9.03 eV, damping: 0.053 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.024 * (9.03 / 0.415)^2, frequency: 0.415 eV, damping: 0.241 eV}\n"
     "- {strength: 0.010 * (9.03 / 0.830)^2, frequency: 0.830 eV, damping: 0.345 eV}\n"
     "- {strength: 0.071 * (9.03 / 2.969)^2, frequency: 2.969 eV, damping: 0.870 eV}\n"
     "- {strength: 0.601 * (9.03 / 4.304)^2, frequency: 4.304 eV, damping: 2.494 eV}\n"
     "- {strength: 4.384 * (9.03 / 13.32)^2, frequency: 13.32 eV, damping: 2.214 eV}\n"
     "band: {wavelength: [247 nm, 6.2 um]}\n",
     "The Lorentz-Drude fit of Rakic, Djurisic, Elazar and Majewski, Applied Optics 37 (1998) 5271"},
    {"silver",
     "drude: [{plasma_frequency: sqrt(0.845) * 9.01 eV, damping: 0.048 eV}]\n"
     "lorentz:\n"
     "- {strength: 0.065 * (9.01 / 0.816)^2, frequency: 0.816 eV, damping: 3.886 eV}\n"
     "- {strength: 0.124 * (9.01 / 4.481)^2, frequency: 4.481 eV, damping: 0.452 eV}\n"
     "- {strength: 0.011 * (9.01 / 8.185)^2, frequency: 8.185 eV, damping: 0.065 eV}\n"
     "- {strength: 0.840 * (9.01 / 9.083)^2, frequency: 9.083 eV, damping: 0.916 eV}\n"
     "- {strength: 5.646 * (9.01 / 20.29)^2, frequency: 20.29 eV, damping: 2.419 eV}\n"
     "band: {wavelength: [247 nm, 12.4 um]}\n",
     "The Lorentz-Drude fit of Rakic, Djurisic, Elazar and Majewski, Applied Optics 37 (1998) 5271"},
    {"silicon",
     "index: 3.476\n"
     "band: {wavelength: [1.2 um, 2.5 um]}\n",
     "The index at 1550 nm, from Li, J. Phys. Chem. Ref. Data 9 (1980) 561; within 1.3% over the band"},
    {"silica",
     "index: 1.444\n"
     "band: {wavelength: [0.5 um, 2.5 um]}\n",
     "The index at 1550 nm, from Malitson, J. Opt. Soc. Am. 55 (1965) 1205; within 1.3% over the band"},
    {0},
};
