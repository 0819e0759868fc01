// Writing HTML and SVG, such that text stays text.
#pragma once

#include "engine/util/text.h"

// Like wm_text_print, but each %s is escaped, for an element's content or a quoted attribute. It knows %s,
// %d, %zu, %%, and %f and %g with a precision in digits.
void wm_markup(wm_text *page, const char *format, ...) WM_PRINTF(2, 3);
// Appends markup that wm_markup has made.
void wm_markup_include(wm_text *page, const wm_text *part);
// Appends a URL that holds the bytes themselves.
void wm_markup_data_url(wm_text *page, const char *media_type, const wm_text *bytes);
