// A feature is one piece of SPH physics: its keys, and the hooks by which the core calls it. Any may be NULL.
// Features are called in the order of engine/sph/physics/features.c. Every rank calls them alike, but
// for `fill`.
#pragma once

#include "engine/core/model.h"
#include "engine/sph/particles/sets.h"
#include "engine/sph/setup/sites.h"

typedef struct wm_sph_property {
    const char *name, *unit;
    unsigned flags;
} wm_sph_property;

typedef struct wm_sph_batch wm_sph_batch;
typedef struct wm_sph_reading wm_sph_reading;

typedef struct wm_sph_feature {
    const wm_sph_key *keys;
    bool (*is_used)(const wm_sph_case *description); // NULL for always
    // These follow all that `declare` adds. Each table ends with `{0}`.
    const wm_calc *calcs;
    const wm_sph_property *properties;
    int set;           // that the properties, `fill` and `write_program` are for
    size_t state_size; // for wm_sph_state

    // ---- Planning, in this order
    // Adds sets, properties and calcs, and writes to `common_code`. There is no lattice yet.
    wm_status (*declare)(wm_sph *sph);
    wm_status (*check)(const wm_sph *sph);
    // Counts its sets, first roughly and then exactly.
    wm_status (*survey)(wm_sph *sph, bool exactly);
    // May raise the survey's speeds, and writes to `pass_code` and `literals`.
    wm_status (*plan)(wm_sph *sph);
    wm_status (*choose_sound_speed)(wm_sph *sph);
    // Again on a resume, which keeps the stored sound speed, and whenever that rises.
    wm_status (*set_constants)(wm_sph *sph);
    // For each probe, whether its own or not.
    wm_status (*plan_probe)(wm_sph *sph, wm_sph_reading *reading);
    void (*describe)(const wm_sph *sph, wm_text *text);

    // ---- Starting
    // Writes the kernels of its own program, if it needs one, as `programs` in each subdomain.
    wm_status (*write_program)(const wm_sph *sph, wm_text *code);
    wm_status (*open)(wm_sph *sph);
    // Frees what its state holds beyond the arena, also if planning has failed.
    void (*close)(wm_sph *sph);
    // Makes share `first` of `stride` of its sets' particles, with wm_sph_add_particle.
    wm_status (*place)(const wm_sph *sph, wm_sph_batch *batch, uint64_t first, uint64_t stride);
    // Gives a new particle its values, with wm_sph_fill.
    wm_status (*fill)(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch);
    wm_status (*start)(wm_sph *sph);

    // ---- Stepping. Sub-steps call none of these.
    wm_status (*before_step)(wm_sph *sph, const wm_scheme *scheme, double step_size);
    wm_status (*before_stage)(wm_sph *sph, int stage);
    wm_status (*after_stage)(wm_sph *sph, int stage, bool ends_step);
    // Before the next step is planned: the first may raise `control.sound`, and the second the sound speed.
    wm_status (*demand_sound)(wm_sph *sph);
    wm_status (*raise_sound_speed)(wm_sph *sph);
    // May shorten the next step, unless the case fixes it.
    void (*limit_step)(wm_sph *sph);
    // Asks for one, though no particle has drifted far.
    bool (*needs_rebuild)(const wm_sph *sph);
    // May append particles, and adds them to their set's count.
    wm_status (*before_rebuild)(wm_sph *sph);
    // Fails if one of its kernels has raised `feature_fault` to this code.
    wm_status (*explain_fault)(const wm_sph *sph, uint32_t code);

    // Between steps. It leaves a name alone that is not its own.
    wm_status (*control)(wm_sph *sph, wm_control *control);

    // ---- Output
    void (*conclude)(const wm_sph *sph);
    wm_status (*save)(wm_sph *sph, wm_writer *writer);
    wm_status (*restore)(wm_sph *sph, wm_reader *reader);
    // Once the particles of a checkpoint of this version are sorted; it must leave them so.
    wm_status (*migrate)(wm_sph *sph, int version);
    wm_status (*snapshot)(wm_sph *sph, wm_snapshot_writer *writer);
    wm_status (*figures)(const wm_sph *sph, wm_figures *figures);
} wm_sph_feature;

enum { WM_SPH_MAX_FEATURES = 48 };

typedef struct wm_sph_features {
    const wm_sph_feature *items[WM_SPH_MAX_FEATURES];
    int count;
} wm_sph_features;

// Its place among the features that the case uses.
int wm_sph_place_of(const wm_sph *sph, const wm_sph_feature *feature);
// The feature's own memory, which starts as zeros.
void *wm_sph_state(const wm_sph *sph, const wm_sph_feature *feature);

#define WM_FOR_HOOKS(feature, sph, hook)                                                                     \
    for (const wm_sph_feature *const *(feature) = (sph)->features.items;                                     \
         (feature) < (sph)->features.items + (sph)->features.count; (feature)++)                             \
        if ((*(feature))->hook)

// Returns from the caller if a feature fails.
#define WM_SPH_HOOK(sph, hook, ...)                                                                          \
    WM_FOR_HOOKS (wm_each, sph, hook)                                                                        \
    WM_TRY((*wm_each)->hook(__VA_ARGS__))
