// What a run's folder or one of our HDF5 files holds, as text for people.
#pragma once

#include "engine/util/text.h"

wm_status wm_describe(const char *source, wm_text *text);
