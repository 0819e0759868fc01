// A sweep's folder, as other commands see it.
#pragma once

#include <stdbool.h>

bool wm_sweep_folder_has_results(const char *folder);
