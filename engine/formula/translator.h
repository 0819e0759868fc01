// What the two front ends, for formulas and for files, share.
#pragma once

#include "engine/formula/translate.h"
#include "engine/util/words.h"

typedef struct wm_translator {
    wm_calc_context *context;
    wm_calc_code *code;
    wm_text sum_members, functions;
} wm_translator;

// A quantity, or with an axis from 0 one of its components. The quantity is -1 for an unknown name.
typedef struct wm_reference {
    int quantity, axis;
} wm_reference;

wm_reference wm_translator_find(const wm_calc_context *context, const char *name);
void wm_translator_suggest(const wm_calc_context *context, wm_suggestion *suggestion);
// Leaves the term empty if there is no parameter of that name.
wm_status wm_translator_parameter(const wm_translator *self, const char *name, wm_calc_block block,
                                  wm_term *term);

// These record a use, or refuse it without a location.
wm_status wm_translator_read(wm_translator *self, const char *name, wm_reference reference,
                             wm_calc_block block);
wm_status wm_translator_write(wm_translator *self, const char *name, wm_reference *reference);
wm_status wm_translator_add_sum(wm_translator *self, const char *member, bool is_vector);

// Starts a block's function on the current line. Its inputs are `calc_inputs` and its results `calc_results`.
void wm_translator_open(wm_translator *self, wm_calc_block block, wm_text *text);
wm_status wm_translator_emit(wm_translator *self, const wm_expression *expression, wm_text *text);

wm_status wm_translate_formulas(wm_translator *self);
wm_status wm_translate_file(wm_translator *self);
