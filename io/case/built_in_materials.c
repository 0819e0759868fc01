#include "io/case/built_in_materials.h"

const wm_built_in_material wm_built_in_materials[] = {
    {"water",
     "density: 1000 kg/m^3\n"
     "kinematic_viscosity: 1e-6 m^2/s\n",
     "The customary round values; at 20 C the IAPWS formulations give 998.2 kg/m^3 and 1.003e-6 m^2/s"},
    {"air",
     "density: 1.225 kg/m^3\n"
     "kinematic_viscosity: 1.4607e-5 m^2/s\n",
     "U.S. Standard Atmosphere 1976, at sea level and 15 C"},
    {0},
};
