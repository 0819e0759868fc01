// Rigging is joints, and lines with mass. Once in a step the host finds its pull on the bodies, in double
// precision. Every rank does so alike, from the same poses and the same integer sums.
#pragma once

#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/physics/rigging/cable.h"
#include "engine/sph/physics/rigging/mechanism.h"

// The words that `sample_flow` in kernels/sph/physics/bodies/rigging.cl gives for a node.
enum { WM_FLOW_WORDS = 4 };

typedef struct wm_rigging_subdomain {
    wm_buffer *places, *flows;
} wm_rigging_subdomain;

typedef struct wm_sph_rigging {
    wm_mechanism mechanism;
    wm_cable_run *cables; // for each link; a straight one has no nodes
    size_t node_count;    // of all
    bool has_carriers;    // of elastic solids, among the jointed bodies
    double step_size;     // of the step that is being taken
    double longest_step;  // that the joints' reactions allow; state

    wm_body_pose *reports;
    double (*pulls)[WM_FREEDOMS]; // room for those of a checkpoint
    double (*places)[3];
    int64_t *flows, *incoming;
    wm_rigging_subdomain *subdomains;
} wm_sph_rigging;

extern const wm_sph_feature wm_sph_rigging_feature;

static inline wm_sph_rigging *wm_rigging_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_rigging_feature);
}

#define WM_FOR_CABLES(cable, sph)                                                                            \
    for (wm_cable_run * (cable) = wm_rigging_of(sph)->cables;                                                \
         (cable) < wm_rigging_of(sph)->cables + (sph)->description->sph->link_count; (cable)++)              \
        if ((cable)->count > 0)

// ---- step.c

// Gives the member a body's turn, and its mobility if it is to move.
void wm_rigging_turn_member(wm_member *member, const wm_body_constants *constants, const double turn[4],
                            bool moves);
wm_status wm_rigging_pull(wm_sph *sph, int stage);
wm_status wm_rigging_note_motion(wm_sph *sph, int stage, bool ends_step);

// ---- output.c

wm_status wm_rigging_plan_probe(wm_sph *sph, wm_sph_reading *reading);
wm_status wm_rigging_save(wm_sph *sph, wm_writer *writer);
wm_status wm_rigging_load(wm_sph *sph, wm_reader *reader);
wm_status wm_rigging_snapshot(wm_sph *sph, wm_snapshot_writer *writer);
