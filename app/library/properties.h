// The properties of a stored state as users see them: doubles in SI.
#pragma once

#include "app/library/memory_store.h"
#include "app/wavemote.h"

// The arena owns the array.
wm_status wm_properties_read(const wm_memory_store *store, const char *name, wm_arena *arena,
                             wavemote_array *array);
// Changes nothing if it refuses.
wm_status wm_properties_write(wm_memory_store *store, const wm_case *description, const char *name,
                              const double *values, size_t count);
