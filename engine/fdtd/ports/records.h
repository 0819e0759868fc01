// The readings of all ports through time, for each port excitation, which has its own copy of the scene.
// Spectra are taken from them at the end, so any frequency can be asked for.
#pragma once

#include "engine/fdtd/ports/terminals.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_port_records {
    wm_fdtd_plan *plan;
    wm_fdtd_terminals terminals;
    int64_t stride;       // the steps that are multiples of this are sampled
    int excitation_count; // 0 without ports
    int pending;          // samples that are still on the devices
    struct wm_fdtd_excitation {
        const wm_fdtd_solver *solver;
        wm_numbers readings; // sample by sample, in V and A, or overlaps in V m
    } * excitations;
} wm_fdtd_port_records;

// Collective. Close them also after a failure.
wm_status wm_fdtd_port_records_plan(wm_fdtd_plan *plan, wm_fdtd_port_records *records);
wm_status wm_fdtd_port_records_open(wm_fdtd_port_records *records, const wm_fdtd_solver *solvers);
void wm_fdtd_port_records_close(wm_fdtd_port_records *records);
// These three are collective. The first queues a sample if one is due, and the second waits for them.
wm_status wm_fdtd_port_records_sample(wm_fdtd_port_records *records);
wm_status wm_fdtd_port_records_flush(wm_fdtd_port_records *records);
wm_status wm_fdtd_port_records_archive(const wm_fdtd_archive *archive, wm_fdtd_port_records *records);
// The sums of `count` readings times exp(-j w t) over all steps, with t the time of E.
void wm_fdtd_port_records_transform(const wm_fdtd_port_records *records, int excitation, size_t first,
                                    size_t count, double frequency, double complex *sums);
