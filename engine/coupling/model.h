// Particles and fields in one run. The clock is the liquid's; at each coupling interval the liquid is frozen
// and the fields are solved around it. Its schemes are that of the particles and then wm_integrator_yee.
#pragma once

#include "engine/core/model.h"

extern const wm_model_type wm_coupled_model;
