// Maxwell's equations on a Yee grid. Its scheme is wm_integrator_yee.
#pragma once

#include "engine/core/model.h"

extern const wm_model_type wm_fdtd_model;
