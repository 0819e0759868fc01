// The built-in features; see engine/sph/particles/feature.h.
#pragma once

#include "engine/case/sph.h"

struct wm_sph_features wm_sph_built_in_features(void);
// The keys of all of them, the last feature's first. NULL beyond the end.
const wm_sph_key *wm_sph_feature_key(size_t index);
