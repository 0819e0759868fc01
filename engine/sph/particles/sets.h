// The table of particle sets. A set is particles that have the same properties.
#pragma once

#include "engine/core/schedule.h"

// A set's properties are interleaved in two rows for each particle. The halo fields are those that neighbours
// read, so that a neighbour costs one 32-byte load; the local fields are the rest.
enum { WM_HALO_FIELDS, WM_LOCAL_FIELDS, WM_ROW_KINDS };

// The first properties of every set. The position at the last rebuild is stored as `anchor`.
enum { WM_SPH_ID, WM_SPH_POSITION, WM_SPH_REBUILD_POSITION };

// More flags of a property, which is one real unless they say otherwise.
enum {
    WM_SPH_VECTOR = 1 << 8,
    WM_SPH_WHOLE = 1 << 9,
    WM_SPH_COORDINATES = 1 << 10,
    WM_SPH_SHOWN = 1 << 11,     // in snapshots, unless the case names their fields
    WM_SPH_DECLARED = 1 << 12,  // by the case; in kernels its name has a prefix, as any word may be one
    WM_SPH_SYMMETRIC = 1 << 13, // a matrix, as its lower triangle
    WM_SPH_SINCE_3 = 1 << 14,   // state that starts from 0 after a checkpoint of an earlier version
    WM_SPH_SINCE_4 = 1 << 15,
    WM_SPH_MATRIX = 1 << 16,  // by rows
    WM_SPH_SCREENS = 1 << 17, // as in kernels/sph/particles/screens.cl
    WM_SPH_HALO_STATE = WM_PROPERTY_STATE | WM_PROPERTY_HALO,
    WM_SPH_INTERNAL_STATE = WM_PROPERTY_STATE | WM_PROPERTY_INTERNAL
};

// The `group` of a calc that only one stage of the staggered integrator runs. Any other integrator runs all.
enum { WM_SPH_KICK = 1, WM_SPH_DRIFT };

#define WM_SPH_DECLARED_PREFIX "declared_"

// A particle's volume is its mass over its halo field `density`, or without that its lattice cell. Its mass
// is its halo field `mass`, or else that cell times its `rest_density`, or else times the reference density.
// For `facet_area`, `ghost_cell` and `screens` see kernels/sph/particles/pairs.cl. A particle that is
// not integrated runs its calcs only near some that are, or if its local field `keeps_running` is not 0.
typedef struct wm_sph_set {
    const char *name;
    double spacing;    // 0 for the case's. The smoothing length is in proportion to it.
    int substeps;      // that it takes in each step; 0 if it is not integrated. It then needs no `velocity`.
    bool moves;        // so that each rebuild must sort it; an integrated set always does
    bool is_empty;     // so that no calc need look for it
    int first_version; // from a checkpoint of an earlier version it starts anew
    // Each particle has a `smoothing_length`, the `smoothing_guess` that it is found from, that guess at the
    // last rebuild as `anchor_smoothing`, and a `signal_speed`.
    bool variable_h;
    // Its feature's survey finds these.
    double expected_count;
    uint64_t id_limit; // above every id

    // The core finds the rest.
    wm_property_table *table;
    size_t bytes[WM_ROW_KINDS], offset[WM_MAX_PROPERTIES]; // of each row, and within the property's row
    wm_property_mask rated;                                // the properties with a rate, but for the position
    size_t rate_bytes;
    wm_property_mask compensated; // those of them that the case declares, whose rounding is carried along
    unsigned sources;             // the sets that its calcs read
    const char *arguments[4];     // the names of its two kinds of row and of its cell table in kernels
    bool is_padded;               // its halo fields end with four spare words
    int64_t count;                // on all ranks
} wm_sph_set;

typedef struct wm_sph wm_sph;

// Sets are numbered in the order in which they are added.
wm_status wm_sph_add_set(wm_sph *sph, wm_sph_set set);
wm_status wm_sph_add_property(wm_sph *sph, int set, const char *name, const char *unit, unsigned flags);
// The index of a property that is not the case's own, or -1.
int wm_sph_find_property(const wm_sph_set *set, const char *name);
// While the features declare: exchanges the places of two properties in the rows.
void wm_sph_swap_properties(wm_sph_set *set, const char *one, const char *other);

// Calc NAME is the file NAME.cl anywhere under kernels/sph/physics, unless its `details` are one of these.
typedef struct wm_sph_written_calc {
    const char *identifier, *text;
} wm_sph_written_calc;

// Calcs take effect in the order in which they are added, or at a place in that order. One that reads
// neighbours is pairwise.
wm_status wm_sph_add_calc(wm_sph *sph, const wm_calc *calc);
wm_status wm_sph_insert_calc(wm_sph *sph, const wm_calc *calc, int place);
// A calc that runs only for wm_sph_run_on_demand.
wm_status wm_sph_add_on_demand_calc(wm_sph *sph, const wm_calc *calc);

// Lets the features declare the sets and the calcs, then lays out the rows and builds the schedules.
wm_status wm_sph_declare(wm_sph *sph);

static inline int wm_sph_row_kind(const wm_property *property) {
    return property->flags & WM_PROPERTY_HALO ? WM_HALO_FIELDS : WM_LOCAL_FIELDS;
}

// Halo fields are aligned for vector loads, and local fields for their id.
static inline size_t wm_sph_row_alignment(int row_kind) {
    return row_kind == WM_HALO_FIELDS ? 16 : 8;
}

static inline const char *wm_sph_field_prefix(const wm_property *property) {
    return property->flags & WM_SPH_DECLARED ? WM_SPH_DECLARED_PREFIX : "";
}
