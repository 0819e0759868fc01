// A material term corrects the new E in each step, after the linear update and the electric currents, or else
// the old H.
#pragma once

#include "engine/fdtd/raster/raster.h"

struct wm_fdtd_archive;
struct wm_fdtd_solver;
struct wm_fdtd_subdomain;

// A term in one scene.
typedef struct wm_fdtd_term {
    const struct wm_fdtd_term_type *type;
    int slot;       // its place in the list, among a material's coefficients and among a subdomain's points
    bool acts;      // whether the scene has any of it
    double largest; // the size of its largest coefficient
    void *context;  // of a term that another model has added
} wm_fdtd_term;

typedef struct wm_fdtd_term_type {
    const char *name; // also that of its key, of its kernel, and of its state in checkpoints
    // With a `help`, materials have this key, and those that give it are nonlinear. Its value multiplies E to
    // `field_power`.
    struct {
        const char *help, *unit;
        double least;
        int field_power;
    } key;
    // Of a term without a key; NULL if it always acts.
    bool (*acts_in)(const wm_fdtd_geometry *geometry);
    const char *kernels; // a file under kernels/, or NULL
    const char *energy;  // a kernel like sum_energy; NULL if it stores none that outlasts the field
    int state_count;     // the reals that it keeps for each point
    bool magnetic;       // it corrects the old H instead, before the magnetic currents
    // Whether it allows several steps in a pass. It must then be a TERM_KERNEL that reads only its own point.
    bool in_sweeps;
    bool in_update; // the update applies it, and `apply` only what that has deferred

    // Lists its points. May be NULL.
    wm_status (*open)(const wm_fdtd_term *term, struct wm_fdtd_subdomain *subdomain,
                      const wm_fdtd_raster *raster);
    // Collective. Queues its work on all subdomains.
    wm_status (*apply)(const wm_fdtd_term *term, struct wm_fdtd_solver *solver);
    // Collective; may be NULL. Saves or restores its state under `group`, for one subdomain on each
    // partition.
    wm_status (*save)(const wm_fdtd_term *term, const struct wm_fdtd_subdomain *subdomains,
                      const struct wm_fdtd_archive *archive, const char *group);
} wm_fdtd_term_type;

typedef struct wm_fdtd_terms {
    wm_fdtd_term items[WM_MOST_MATERIAL_TERMS];
    int count;
} wm_fdtd_terms;

#define WM_FOR_EACH_TERM(term, terms)                                                                        \
    for (const wm_fdtd_term *term = (terms)->items; /* NOLINT(bugprone-macro-parentheses) */                 \
         (term) < (terms)->items + (terms)->count; (term)++)
