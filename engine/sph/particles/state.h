// The SPH model's data, shared by the files of this folder.
#pragma once

#include "engine/core/model.h"
#include "engine/device/kernel.h"
#include "engine/device/staging.h"
#include "engine/parallel/exchange.h"
#include "engine/sph/particles/tuning.h"
#include "engine/sph/particles/window.h"
#include "engine/sph/step/constants.h"
#include "engine/sph/step/control.h"

// Rows grouped by the peer that they go to or come from, each group in the order of the set.
typedef struct wm_sph_routes {
    wm_buffer *rows;
    uint32_t *counts; // for each of the part's peers
    size_t total;
} wm_sph_routes;

// One set on one partition: the particles that it owns and its halo, sorted together.
typedef struct wm_sph_set {
    size_t count;
    wm_buffer *rows[WM_ROW_KINDS];
    wm_buffer *spare[WM_ROW_KINDS]; // for sorting; between rebuilds the spare records hold a stage
    wm_buffer *current;             // the records of the present stage; not owned
    wm_buffer *written;             // the same, but for the next stage's while the fluid advances
    wm_buffer *starts;              // the first row of each cell of the window
    wm_buffer *clusters;            // the owned rows that passes run on
    size_t cluster_count;
    size_t border_count;           // the fluid's leading clusters, which hold all rows near a cut
    wm_buffer *lists;              // expendable
    wm_sph_routes sends, receives; // of the halo
    wm_program *program;           // sorts, routes and lists this set
} wm_sph_set;

typedef struct wm_sph_pass_code {
    wm_program *program;
    char name[64]; // of its kernel
} wm_sph_pass_code;

typedef struct wm_sph_part {
    wm_device *device;
    int index; // among all partitions
    wm_sph_tuning tuning;
    wm_sph_window window;
    wm_sph_set sets[WM_SPH_SETS];
    wm_buffer *wall_clusters; // wet and dry
    size_t wall_cluster_count;

    int *peers;
    int peer_count;
    wm_buffer *peer_boxes;
    wm_buffer *outbox[WM_ROW_KINDS], *inbox;

    wm_buffer *third_records, *kept_rates; // only for schemes that need them
    wm_buffer *tableau;                    // in double precision: the weights of each stage
    wm_buffer *constants;                  // of the case's expressions
    wm_buffer *reports;                    // two, used in turn
    wm_staging *report_copies[2];

    // Scratch.
    wm_buffer *cells, *slots, *ids, *tallies;

    wm_sph_pass_code passes[WM_MAX_CALCS], load_pass;
    WM_LIST(wm_buffer *) buffers; // owns all of them
} wm_sph_part;

enum { WM_SPH_NO_HALO = -1 };

typedef struct wm_sph {
    wm_arena arena;
    wm_model_context context;
    const wm_case *description;
    wm_ranks *ranks;
    wm_sph_lattice lattice;
    wm_sph_survey survey;
    wm_sph_physics physics;
    wm_sph_numbers numbers;
    // `numbers` in the device's precision.
    double packed_numbers[sizeof(wm_sph_numbers) / sizeof(double)];
    size_t packed_size;

    wm_sph_part *parts; // this rank's
    int part_count;
    wm_cell_box *boxes; // of all partitions
    wm_exchange *exchange;
    WM_LIST(wm_message) sends, receives;
    int halo_under_way; // a set, or WM_SPH_NO_HALO

    wm_sph_control control;
    int report_slot;       // that the next step writes
    bool report_in_flight; // in the other slot
    int64_t reported_step; // that the report in flight belongs to
    int64_t particle_counts[WM_SPH_SETS];
    double imbalance, imbalance_after_cut, worst_imbalance; // the busiest partition's load over the mean
    int64_t cut_count;

    struct wm_sph_probes *probes;
    struct wm_sph_bodies *bodies; // NULL without motion
} wm_sph;

#define WM_FOR_PARTS(part, sph)                                                                              \
    for (wm_sph_part * (part) = (sph)->parts; (part) < (sph)->parts + (sph)->part_count; (part)++)

#define WM_SPH_WINDOW(part) WM_VALUE("window", &(part)->window, sizeof(wm_sph_window))
#define WM_SPH_NUMBERS_ARGUMENT(sph) WM_VALUE("numbers", (sph)->packed_numbers, (sph)->packed_size)

// Launches a kernel of a program by name.
#define WM_SPH_RUN(program, name, items, ...)                                                                \
    do {                                                                                                     \
        wm_kernel *wm_named_kernel;                                                                          \
        WM_TRY(wm_program_kernel((program), (name), &wm_named_kernel));                                      \
        WM_TRY(WM_LAUNCH(wm_named_kernel, wm_range_of(items), __VA_ARGS__));                                 \
    } while (0)

static inline size_t wm_sph_row_bytes(const wm_sph *sph, int set, int row_kind) {
    return sph->physics.layouts[set].bytes[row_kind];
}

static inline bool wm_sph_has_lists(const wm_sph_set *set) {
    return wm_buffer_count(set->lists) > 0;
}

static inline size_t wm_sph_owned_count(const wm_sph_set *set) {
    return set->count - set->receives.total;
}
