// All the poles of a scene, by their numbers.
#pragma once

#include "engine/fdtd/materials/geometry.h"

typedef struct wm_fdtd_listed_pole {
    wm_fdtd_recurrence recurrence;
    const wm_fdtd_material *owner; // NULL for that of a lumped part
} wm_fdtd_listed_pole;

wm_status wm_fdtd_list_poles(const wm_fdtd_geometry *geometry, wm_arena *arena, wm_fdtd_listed_pole **poles);
// That of the pole in an absorbing layer.
wm_fdtd_recurrence wm_fdtd_damped_recurrence(const wm_fdtd_geometry *geometry,
                                             const wm_fdtd_listed_pole *poles, int pole, int level);
