// Weakly compressible smoothed particle hydrodynamics.
#pragma once

#include "engine/core/model.h"

extern const wm_model_type wm_sph_model;
