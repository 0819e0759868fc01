// The ways to give the values of a swept parameter. Each fills `settings` and `count`.
#pragma once

#include "io/case/sweep/plan.h"
#include "io/case/yaml/reader.h"

// One value, a list, or {from, to, count, scale}.
wm_status wm_sweep_read_values(wm_reader *reader, const wm_node *node, wm_swept *swept);
// One value from each of `count` equal parts of [low, high] or {from, to, scale}, in an order that depends on
// the seed and the parameter's name alone.
wm_status wm_sweep_read_samples(wm_reader *reader, const wm_node *node, size_t count, uint64_t seed,
                                wm_swept *swept);
// A parameter for each column of a CSV file, given as FILE or {file, columns}.
wm_status wm_sweep_read_rows(wm_reader *reader, const wm_node *node, wm_swept **columns, size_t *count);
