// Which mode a source or a probe means. It is chosen at a frequency that the sources set, and followed from
// there on fixed steps, so the frequencies that a probe lists have no say.
#pragma once

#include "engine/fdtd/modes/search.h"

// The share of a mode's power on the rim of its plane, above which it does not count as guided.
#define WM_FDTD_TOLERABLE_RIM_SHARE 1e-3

// A mode where it was chosen.
typedef struct wm_fdtd_chosen_mode {
    const wm_fdtd_section *section;
    uint64_t fingerprint; // of the section's extent and materials
    wm_mode_choice choice;
    double frequency;
    wm_fdtd_profile profile;
} wm_fdtd_chosen_mode;

typedef struct wm_fdtd_mode_wish {
    wm_mode_choice choice;
    const double *band; // of the source itself, or for a probe that of the first source
    bool is_probe;
    // For a probe, the modes that the sources send.
    const wm_fdtd_chosen_mode *sent;
    size_t sent_count;
    bool is_port;
} wm_fdtd_mode_wish;

// `chosen` has its section and its profile's arrays. `highest` is the highest frequency that is wanted.
wm_status wm_fdtd_mode_choose(const wm_fdtd_geometry *geometry, const wm_fdtd_mode_wish *wish, double highest,
                              wm_fdtd_chosen_mode *chosen);
// Gives the same mode at rising frequencies.
wm_status wm_fdtd_mode_follow(const wm_fdtd_geometry *geometry, const wm_fdtd_chosen_mode *chosen, int count,
                              const double *frequencies, wm_fdtd_profile *profiles);
// The share of the power in the outer part of the plane.
double wm_fdtd_rim_share(const wm_fdtd_section *section, const wm_fdtd_profile *profile);
