#pragma once

#include "engine/fdtd/update/term.h"

// The material terms, in the order in which a step applies them. Each has only its type.
wm_fdtd_terms wm_fdtd_list_terms(void);
