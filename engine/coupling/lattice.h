// The lattice that particles and grid meet on. It spans the liquid's domain, and each partition of either
// model holds the patch of it that it touches. Values are whole numbers, so sums over patches are exact.
#pragma once

#include "engine/coupling/plan.h"
#include "engine/fdtd/monitors/energy.h"
#include "engine/parallel/exchange.h"

typedef struct wm_lattice {
    const wm_coupling_plan *plan;
    int nodes[3];
    bool periodic[3];
    double origin[3], spacing[3]; // node i lies i + 1/2 spacings from the origin
    double volume;                // of a node
    wm_exchange *exchange;
} wm_lattice;

// As lattice_patch in kernels/coupling/lattice.cl.
typedef struct wm_lattice_patch {
    wm_fdtd_box box;
    int nodes[3], periodic[3];
} wm_lattice_patch;

// One model's patches.
typedef struct wm_patches {
    wm_fdtd_box *boxes; // of all partitions
    struct wm_patch_part {
        wm_buffer *sums, *messages;
        wm_program *program;
    } * parts; // this rank's
} wm_patches;

// No device work. `steps` are those of the particles' own lattice.
void wm_lattice_plan(const wm_coupling_plan *plan, const wm_fdtd_grid *grid, const double steps[3],
                     wm_lattice *lattice);
// Sets one axis of the box to the nodes that places from `low` to `high`, in spacings, touch.
void wm_lattice_cover(const wm_lattice *lattice, int axis, double low, double high, wm_fdtd_box *box);
// Of one of this rank's partitions.
wm_lattice_patch wm_lattice_patch_of(const wm_lattice *lattice, const wm_patches *patches, int local);

// `patches->boxes` is the caller's. Close them also after a failure.
wm_status wm_patches_open(const wm_lattice *lattice, wm_arena *arena, wm_patches *patches);
void wm_patches_close(const wm_lattice *lattice, wm_patches *patches);
// Makes room for so many channels at each node, all 0.
wm_status wm_patches_clear(const wm_lattice *lattice, wm_patches *patches, size_t channels);
// Collective. Each node of `to` becomes the sum of that node in all patches of `from`.
wm_status wm_patches_pass(const wm_lattice *lattice, wm_patches *from, wm_patches *to, size_t channels);

// The work items that share a sum over `count` terms, by FOR_OWN_TERMS of kernels/coupling/lattice.cl.
wm_range wm_summing_range(const wm_device *device, size_t count);

// Launches a kernel of a program by name.
#define WM_COUPLING_RUN(program, name, range, ...)                                                           \
    do {                                                                                                     \
        wm_kernel *wm_named_kernel;                                                                          \
        WM_TRY(wm_program_kernel((program), (name), &wm_named_kernel));                                      \
        WM_TRY(WM_LAUNCH(wm_named_kernel, (range), __VA_ARGS__));                                            \
    } while (0)
