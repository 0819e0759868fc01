// The conductors on a section: where they close its rim, how they part it, and the currents that they carry.
#pragma once

#include "engine/fdtd/modes/search.h"

// Sets the metal nodes of a section that has its filling. With `keep_middle`, it leaves out all that
// conductors part from its middle.
wm_status wm_fdtd_find_metal(const wm_fdtd_geometry *geometry, double frequency, bool keep_middle,
                             wm_arena *arena, wm_fdtd_section *section);
// Whether a mode reaches one side of the rim where neither a conductor nor a side of the domain lies.
bool wm_fdtd_rim_is_open(const wm_fdtd_section *section, const wm_fdtd_profile *profile, int axis, int end);
// Marks the metal nodes whose conductors carry the mode's current the way that the innermost one does, which
// is the strip or the core of a line. `live` is by node. It marks none if no conductor has a net current.
wm_status wm_fdtd_find_live_nodes(const wm_fdtd_section *section, const wm_fdtd_profile *profile, bool *live);
// The integral of g around the live conductors.
double complex wm_fdtd_live_current(const wm_fdtd_section *section, const wm_fdtd_profile *profile,
                                    const bool *live);
// The same around each node of the rim where no conductor lies, summed by magnitude.
double wm_fdtd_rim_current(const wm_fdtd_section *section, const wm_fdtd_profile *profile);
