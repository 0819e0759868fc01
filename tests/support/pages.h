// Looks into reports.
#pragma once

#include "engine/util/text.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

// Text that would end an element, an attribute or a comment, and then run a script.
#define MARKUP_TEXT "</title></text>'\"><script>alert(1)</script>--><img src=x> &amp;"
#define MARKUP_TEXT_ESCAPED "&#60;/title&#62;&#60;/text&#62;&#39;&#34;&#62;&#60;script&#62;alert(1)"

// Elements must nest, and be only those that a report uses, with its attributes. Nothing may refer to the
// outside, and no coordinate may be NaN or infinite. Gives the text.
const char *check_markup(const char *text);
// Checks it, and frees it for a lasting copy.
const char *keep_markup(wm_text *text);
// Reads and checks the folder's report.html.
const char *read_report(const char *folder);
size_t count_parts(const char *text, const char *part);
