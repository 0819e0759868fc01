// The moving bodies of a scene, where a snapshot has them.
#pragma once

#include "io/render/scene.h"

// `posed` has all parts of the scene, where they are now; the other two share them out. Parts keep
// their substance, and so their colour.
typedef struct wm_poses {
    bool has_moving;
    wm_scene resting, moving, posed;
    wm_scene lines; // a mark for each line with mass
    wm_arena arena;
} wm_poses;

// Reads the file of bodies beside a snapshot of particles, if there is one. `poses` starts as `{0}`, and may
// be read into again. Free it after a failure too.
wm_status wm_poses_read(const char *snapshot_path, const wm_case *description, const wm_scene *scene,
                        wm_poses *poses);
void wm_poses_free(wm_poses *poses);
