// Rebuilds: the only moments at which particles are removed, change partition or change order. Collective.
#pragma once

#include "engine/sph/particles/state.h"

// From rows that lie on any partition, once each, with their anchors set.
wm_status wm_sph_distribute(wm_sph *sph);
// Anchors the fluid where it now is, and cuts the domain anew if the load has become uneven.
wm_status wm_sph_rebuild(wm_sph *sph);
