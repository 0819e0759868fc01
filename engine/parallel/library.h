// Facts about the MPI library, which need no group of ranks.
#pragma once

#include "engine/util/text.h"

// Whether MPI has been started, even if it has ended since.
bool wm_ranks_have_started(void);
bool wm_ranks_have_ended(void);
// Appends its name and version, as in "Open MPI v4.1.4".
void wm_ranks_print_library(wm_text *text);
