// The SPH model's data.
#pragma once

#include "engine/device/kernel.h"
#include "engine/device/staging.h"
#include "engine/parallel/exchange.h"
#include "engine/sph/particles/constants.h"
#include "engine/sph/particles/feature.h"
#include "engine/sph/particles/tuning.h"
#include "engine/sph/particles/window.h"
#include "engine/sph/setup/survey.h"
#include "engine/util/scoped.h"

// A send or a receive list: rows grouped by their peer, each group in the order of the set.
typedef struct wm_sph_row_list {
    wm_buffer *rows;
    uint32_t *counts; // for each of the subdomain's peers
    size_t total;
} wm_sph_row_list;

// One set on one subdomain: the particles that it owns and its halo, sorted together.
typedef struct wm_sph_particles {
    const wm_sph *sph;
    const wm_sph_set *set;
    wm_sph_subdomain *sub;
    size_t count;
    wm_buffer *rows[WM_ROW_KINDS];
    wm_buffer *spare;              // for sorting; between rebuilds it holds the halo fields of a stage
    wm_buffer *third, *kept_rates; // only for schemes that need them
    wm_buffer *current;            // the halo fields of the present stage; not owned
    wm_buffer *written;            // the same, but for the next stage's while the set advances
    wm_buffer *starts;             // the first row of each cell of the window
    wm_buffer *clusters;           // the owned rows that passes run on
    size_t cluster_count;
    size_t border_count;             // an integrated set's leading clusters, which hold all rows near a cut
    wm_buffer *places;               // of each row, which the search for neighbours tests
    wm_buffer *lists;                // expendable
    bool is_placed;                  // whether the places are up to date
    wm_sph_row_list sends, receives; // of the halo
    wm_program *program;             // sorts, sends and lists this set
} wm_sph_particles;

enum { WM_SPH_MAX_SCHEDULES = 2 };

typedef struct wm_sph_pass_code {
    wm_program *program;
    char name[64]; // of its kernel
} wm_sph_pass_code;

// What the kernels reduce over one step; `step_reductions` in kernels/sph/particles/types.cl.
typedef struct wm_sph_reductions {
    uint32_t speed, acceleration, drift; // the bits of the highest squares, as floats
    uint32_t signal, widest; // the same for the signal speed and the smoothing length, if it varies
    uint32_t sound;          // and for the sound speed that something needs at once
    uint32_t strained;       // particles that need a higher one
    uint32_t in_contact;     // not 0 if solids touch, or may within a step
    uint32_t held;           // times that a particle was held at the edge of its skin
    uint32_t fault, fault_place[3];
    uint32_t feature_fault;
} wm_sph_reductions;

// The particles of one partition.
struct wm_sph_subdomain {
    wm_device *device;
    int index; // among all partitions
    wm_sph_tuning tuning;
    wm_sph_window window;
    wm_sph_particles sets[WM_MAX_SETS];
    bool is_listed; // whether their lists are up to date

    int *peers;
    int peer_count;
    wm_buffer *peer_boxes;
    wm_buffer *outbox[WM_ROW_KINDS], *inbox;

    wm_buffer *tableau;    // in double precision: the weights of each stage
    wm_buffer *literals;   // of the case's expressions
    wm_buffer *reductions; // two, used in turn
    wm_staging *reduction_copy;
    wm_buffer *samples; // of the probes

    // Scratch.
    wm_buffer *cells, *slots, *ids, *tallies;

    wm_sph_pass_code passes[WM_SPH_MAX_SCHEDULES][WM_MAX_CALCS], on_demand_passes[WM_MAX_CALCS];
    wm_program *probe_program, *programs[WM_SPH_MAX_FEATURES];
    WM_LIST(wm_buffer *) buffers;   // owns all of them
    WM_LIST(wm_staging *) stagings; // likewise
};

// What steers the steps.
typedef struct wm_sph_control {
    double step_size;  // of the next step
    double stiffening; // the share of its compression that a liquid gives up for each second of that step
    int64_t rebuilds, held, lost;
    // From the reductions of the step just taken. These are no state.
    double speed, acceleration, drift, signal, widest, sound;
    int64_t strained;
    bool in_contact;
} wm_sph_control;

enum { WM_SPH_NO_HALO = -1 };
typedef WM_LIST(wm_message) wm_sph_messages;

struct wm_sph {
    wm_arena arena;
    wm_model_context context;
    const wm_case *description;
    wm_ranks *ranks;
    wm_sph_features features; // that the case uses
    void *states[WM_SPH_MAX_FEATURES];

    wm_sph_set sets[WM_MAX_SETS];
    wm_property_table tables[WM_MAX_SETS];
    int set_count;
    bool variable_h; // in any set
    wm_calc calcs[WM_MAX_CALCS], on_demand_calcs[WM_MAX_CALCS];
    int calc_count, on_demand_count;
    wm_schedule schedules[WM_SPH_MAX_SCHEDULES], on_demand;
    int schedule_count,
        next_schedule; // a staggered integrator has one for each stage, and any other one for all
    bool holds;        // particles within their skin, since passes see positions that no rebuild has checked
    wm_text common_code, pass_code; // that the features put before all their kernels, and before the calcs
    wm_numbers literals;            // of the case's expressions, which kernels have as `constants`

    wm_sph_lattice lattice;
    wm_sph_fit *fit;
    wm_sph_survey survey;
    wm_sph_constants constants;
    const char *sound_speed_origin; // for `check`
    double viscosity, diffusivity;  // the highest that limit the step: of momentum, and of density
    int birth_cells;                // how far from its parent a new particle may start

    wm_sph_subdomain *subdomains; // this rank's
    int subdomain_count;
    wm_cell_box *boxes; // of all partitions
    wm_exchange *exchange;
    wm_sph_messages sends, receives;
    int halo_under_way;  // a set, or WM_SPH_NO_HALO
    unsigned stale_sets; // that have advanced since the last preparation
    bool ran_on_demand;  // since then
    unsigned moved_sets; // whose halos have yet to get their new positions

    wm_sph_control control;
    int reduction_slot;                                     // that the next step writes
    double imbalance, imbalance_after_cut, worst_imbalance; // the busiest partition's load over the mean
    int64_t cut_count;

    wm_sph_reading *readings; // one for each probe
    struct wm_sph_samples *samples;
};

#define WM_FOR_SUBDOMAINS(sub, sph)                                                                          \
    for (wm_sph_subdomain * (sub) = (sph)->subdomains; (sub) < (sph)->subdomains + (sph)->subdomain_count;   \
         (sub)++)
#define WM_FOR_SETS(set, sph) for (int(set) = 0; (set) < (sph)->set_count; (set)++)

// Queues a kernel. Unless `arguments` has them, the kernel gets those of these that it names:
//   window, kc, tableau, reductions, reduction_slot                     of the subdomain
//   count, halo_fields, local_fields, starts, cluster_count, clusters   of these particles
//   SET_halo_fields, SET_local_fields, SET_starts, SET_places           of each set
wm_status wm_sph_launch(const wm_sph_particles *own, wm_program *program, const char *name, wm_range range,
                        const wm_argument *arguments, size_t count);

#define WM_SPH_RUN(own, program, name, items, ...)                                                           \
    wm_sph_launch((own), (program), (name), wm_range_of(items), (const wm_argument[]){__VA_ARGS__},          \
                  sizeof((const wm_argument[]){__VA_ARGS__}) / sizeof(wm_argument))

static inline bool wm_sph_has_lists(const wm_sph_particles *own) {
    return wm_buffer_count(own->lists) > 0;
}

static inline size_t wm_sph_owned_count(const wm_sph_particles *own) {
    return own->count - own->receives.total;
}

// As `cluster` in kernels/sph/particles/types.cl.
static inline size_t wm_sph_cluster_bytes(const wm_sph *sph) {
    return wm_round_up(4 * (2 + (size_t)sph->set_count), 16);
}
