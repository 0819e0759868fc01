// Bodies that move, and the probes that follow bodies. In a case with neither, `sph->bodies` is NULL and
// these functions do nothing. Those without a part are collective.
#pragma once

#include "engine/sph/particles/state.h"

// ---- Planning (plan.c)

// Sets `has_motion`, and adds the properties that the walls then need and the calc of the damping zones.
wm_status wm_sph_bodies_declare(const wm_case *description, wm_sph_physics *physics);
// After the exact survey, whose highest speed it raises to the bodies'.
wm_status wm_sph_bodies_plan(wm_sph *sph);
void wm_sph_bodies_describe(const wm_sph *sph, wm_text *text);

// ---- Devices (device.c)

wm_status wm_sph_bodies_open(wm_sph *sph);
void wm_sph_bodies_close(wm_sph *sph);

// ---- Stepping (motion.c)

// After the first distribution.
wm_status wm_sph_bodies_start(wm_sph *sph);
// Sends the prescribed poses for the stages of the next step.
wm_status wm_sph_bodies_drive(wm_sph *sph, const wm_stage *stages, int stage_count, double step_size);
// Adds up what the prepared stage does to the bodies.
wm_status wm_sph_bodies_gather(wm_sph *sph, int stage_index);
// After the fluid's advance, whose weights it uses: moves the bodies and their walls on to the next stage.
wm_status wm_sph_bodies_advance(wm_sph *sph, int stage_index, bool ends_step);
// Shortens the next step to what the bodies allow.
void wm_sph_bodies_limit_step(wm_sph *sph);
// The walls' report travels beside the fluid's, and joins it. `fault` is raised if a body has blown up.
wm_status wm_sph_bodies_send_report(const wm_sph *sph, const wm_sph_part *part);
wm_status wm_sph_bodies_merge_report(const wm_sph *sph, const wm_sph_part *part, wm_sph_report *report,
                                     uint64_t *fault);
wm_status wm_sph_bodies_explain_fault(const wm_sph *sph, uint64_t fault);

// ---- Files (storage.c)

wm_status wm_sph_bodies_save(wm_sph *sph, wm_writer *writer);
// After the sound speed has been restored.
wm_status wm_sph_bodies_load(wm_sph *sph, wm_reader *reader);
wm_status wm_sph_bodies_snapshot(wm_sph *sph, wm_snapshot_writer *writer);
