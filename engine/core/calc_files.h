// Builds the files of a case's own calcs on their own, so that their errors show before any work.
#pragma once

#include "engine/base/calcs/translate.h"
#include "engine/device/kernel.h"

wm_status wm_calcs_check_files(wm_device *device, const wm_calc_context *context, const wm_calc_code *codes);
