// Smoothed particle hydrodynamics.
#pragma once

#include "engine/core/model.h"

// With the features of engine/sph/physics/features.c.
extern const wm_model_type wm_sph_model;

// Its `create`, with any features.
struct wm_sph_features;
wm_status wm_sph_create(const wm_model_context *context, const struct wm_sph_features *features,
                        void **model);
