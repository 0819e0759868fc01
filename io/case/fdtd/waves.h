// Where waves start and which way they go: plane waves, beams and the modes of guides.
#pragma once

#include "io/case/fdtd/fdtd.h"

// `place` is the value of the source's kind, and `field` may be NULL for a mode. The kind is set.
wm_status wm_read_wave(wm_reader *reader, const wm_node *place, const wm_node *field,
                       wm_fdtd_source_case *source);
// A plane with `number` and `direction`, which is + without the key. `field` may be NULL.
wm_status wm_read_mode_plane(wm_reader *reader, const wm_node *place, const wm_node *field,
                             wm_fdtd_region *region, int *axis, int *direction, wm_mode_choice *choice);
