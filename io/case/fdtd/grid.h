// The keys of the `fdtd` section that shape its grid.
#pragma once

#include "io/case/fdtd/fdtd.h"

// `lines` and `grading`. They come last, since the wavelength follows from the sources. Sets the spacing if
// the case leaves it out.
wm_status wm_read_fdtd_grading(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd);
// `mirrors` and `bloch`, after the sides.
wm_status wm_read_fdtd_symmetries(wm_reader *reader, const wm_node *section, wm_fdtd_case *fdtd);
