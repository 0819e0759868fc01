// Bloch-periodic sides. The fields are complex, and each partition has a second subdomain for their
// imaginary part. The two meet only in the ghosts beyond those sides.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// The factor on a source's weight at an index, which may be a ghost's: the subdomain's share of the Bloch
// phase, and 0 where a mirror holds the field at 0. The phase is that of the wavevector along the axes that
// the span fills, and otherwise that of the periods between the span and the index.
double wm_fdtd_source_share(const wm_fdtd_subdomain *subdomain, const wm_fdtd_span *span, int component,
                            const int index[3]);

// Lists the ghosts of a real part that lie beyond a Bloch side.
wm_status wm_fdtd_bloch_open(wm_fdtd_subdomain *subdomain);
// Queues the shift of their phase, which must follow each exchange once.
wm_status wm_fdtd_bloch_apply(const wm_fdtd_subdomain *real, const wm_fdtd_subdomain *imaginary);
