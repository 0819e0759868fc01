// What both models do with the code of a case's own calcs: check it, call it, and report what its guards
// find.
#pragma once

#include "engine/device/kernel.h"
#include "engine/formula/translate.h"

// Builds the files on their own, so that their errors show before any work.
wm_status wm_calcs_check_files(wm_device *device, const wm_calc_context *context, const wm_calc_code *codes);
wm_status wm_calc_append_code(wm_text *source, const wm_calc_code *code);
// Calls the block at a point, with `in` and `out`. If a guard has noted a fault of a loop, or another while
// the condition holds, the global uint that `fault` points at is raised to 2^24 or more.
void wm_calc_print_call(const wm_calc_context *context, const wm_calc_code *code, const char *condition,
                        const char *fault, wm_text *source);
// Fails, naming the file and the line, if that uint holds such a fault.
wm_status wm_calc_check_fault(const wm_calcs_case *user, uint32_t fault, int64_t step);
