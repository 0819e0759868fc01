// A port's voltage and current at one frequency. As in circuit theory, they vary as exp(+j w t).
#pragma once

#include "engine/fdtd/ports/records.h"

// Sums over all steps. The current flows into the structure; on a line or a guide both are at the reference
// plane.
typedef struct wm_fdtd_phasors {
    double complex voltage, current;
} wm_fdtd_phasors;

// The impedance along a metre of a line, and the admittance across it.
typedef struct wm_fdtd_line_constants {
    double complex series, shunt;
} wm_fdtd_line_constants;

// Whether a source drives the port in this excitation.
bool wm_fdtd_source_drives(const wm_fdtd_source_case *source, int port, int excitation);
// The first excitation in which any source drives the port, or -1.
int wm_fdtd_excitation_of(const wm_fdtd_case *fdtd, int port);
// Fitted in the excitation that drives the port, if there is one.
wm_fdtd_line_constants wm_fdtd_line_constants_at(const wm_fdtd_port_records *records, int port,
                                                 double frequency);
// To which S-parameters refer; 0 for the mode's own impedance. That is what ends a wave port that is not
// driven.
double wm_fdtd_port_resistance(const wm_fdtd_plan *plan, int port);
// The one or the other.
double complex wm_fdtd_port_reference(const wm_fdtd_plan *plan, int port, double frequency);
// Fills one entry for each excitation.
void wm_fdtd_port_phasors(const wm_fdtd_port_records *records, int port, double frequency,
                          wm_fdtd_phasors *excitations);
// What the ports that are driven in the first excitation pass on. `context` is the records.
wm_status wm_fdtd_port_power(void *context, const double *frequencies, size_t count, double *watts);
