// How well the poles of a case's fitted materials follow their tables and formulas.
#pragma once

#include "engine/case/case.h"
#include "engine/util/text.h"

// Adds nothing if there are none. The case may be NULL.
wm_status wm_report_materials(wm_text *page, const wm_case *description);
