// A case with both models.
#pragma once

#include "engine/case/coupling.h"
#include "io/case/yaml/reader.h"

// Reads `sph`, `fdtd`, `coupling` and the probes (read_coupling.c).
wm_status wm_read_coupled_models(wm_reader *reader, const wm_node *root, const wm_node *probes,
                                 size_t probe_count);
// `{end, step, decay}` (read_case.c).
wm_status wm_read_time(wm_reader *reader, const wm_node *node, wm_time_case *time);

// ---- What belongs to which model (read_coupled_outputs.c)

typedef struct wm_sorted_probes {
    wm_node *of_liquid, *of_fields;
    size_t liquid_count, field_count;
    const wm_node *first_of_heating;
} wm_sorted_probes;

// Reads those of the coupling itself.
wm_status wm_sort_probes(wm_reader *reader, const wm_node *probes, size_t count, wm_coupling_case *coupling,
                         wm_sorted_probes *sorted);
// Refuses those that cannot work with the sources and the heating, once all are read.
wm_status wm_check_coupled_probes(const wm_case *description, const wm_sorted_probes *sorted);
wm_status wm_sort_snapshot_fields(wm_reader *reader, wm_coupling_case *coupling);
