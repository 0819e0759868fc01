// Which properties a case's particles have, and where they lie in memory.
#pragma once

#include "engine/sph/physics/physics.h"

// Fills the tables and the extras with the built-in properties.
wm_status wm_sph_declare_properties(const wm_case *description, wm_sph_physics *physics);
// As OpenCL C lays out structs with these members in this order.
wm_sph_layout wm_sph_lay_out(const wm_property_table *table);
// The fluid's property that a user has named, among those with these flags. Refuses any other name.
wm_status wm_sph_find_field(const wm_sph_physics *physics, const char *name, wm_location where,
                            unsigned flags, int *field);
