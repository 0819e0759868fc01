// The usual `open`, `apply` and `save` of a term that works on listed points.
#pragma once

#include "engine/fdtd/update/solver.h"
#include "engine/fdtd/update/window.h"

// Lists the components of E whose cells hold a material with the term's key. A point's id is
// the cell's place in the whole grid, times 3, plus the component.
wm_status wm_fdtd_points_open(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                              const wm_fdtd_raster *raster);
// Launches the term's TERM_KERNEL.
wm_status wm_fdtd_points_apply(const wm_fdtd_term *term, wm_fdtd_solver *solver);
// Stores the states as rows, in the order of their ids.
wm_status wm_fdtd_points_save(const wm_fdtd_term *term, const wm_fdtd_subdomain *subdomains,
                              const wm_fdtd_archive *archive, const char *group);

// Launches a kernel over the term's points in all subdomains, with whichever of the TERM_PARAMETERS it names.
wm_status wm_fdtd_points_launch(const wm_fdtd_term *term, const wm_fdtd_solver *solver, const char *kernel);
