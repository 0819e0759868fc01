// What the reports of runs and of sweeps share.
#pragma once

#include "engine/case/case.h"
#include "io/charts/markup.h"
#include "io/charts/quantity.h"

// Begins the document and its heading. Without a title, the case's file or else the folder names it. The case
// may be NULL here and below.
void wm_page_begin(wm_text *page, const wm_case *description, const char *folder);
// Ends the document and writes it to the folder.
wm_status wm_page_finish(wm_text *page, const char *folder);

// If a part has failed, the page and a warning say why. The rest of the report is still worth having.
void wm_page_excuse(wm_text *page, wm_status status, const char *part);

void wm_page_status(wm_text *page, const char *status, const char *reason);
// One of the figures at the top, within <dl class='tiles'>.
void wm_page_tile(wm_text *page, const char *name, wm_label value);
// The set-up and, if `run_folder` is not NULL, the animation of its snapshots, made in about `seconds`.
void wm_page_pictures(wm_text *page, const wm_case *description, const char *run_folder, double seconds);
void wm_page_case(wm_text *page, const wm_case *description);

// `headings` ends with NULL. The first `text_columns` are set flush left.
void wm_page_begin_table(wm_text *page, const char *name, const char *caption, const char *const *headings,
                         size_t text_columns);
void wm_page_cell(wm_text *page, wm_label value);
void wm_page_end_table(wm_text *page);
