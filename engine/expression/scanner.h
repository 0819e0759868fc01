// The words, symbols and numbers of an expression.
#pragma once

#include "engine/expression/parse.h"

enum { WM_NAME_SIZE = 132 };

// Rewrites the signs that people paste, such as the Unicode minus and the micro sign, in ASCII.
void wm_scan_normalise(const char *text, wm_text *plain);

// Each of these passes over spaces first, and moves `*at` past what it takes.
void wm_scan_spaces(const char **at);
// Takes an operator or a bracket, or a word such as `and` in any letter case, if it comes next.
bool wm_scan_symbol(const char **at, const char *symbol);
// Takes a name, which may hold dots. False if none comes next, or it is too long.
bool wm_scan_name(const char **at, char name[WM_NAME_SIZE]);
// Takes a number and the unit after it. Leaves `term` empty if no number comes next.
wm_status wm_scan_quantity(const char **at, wm_arena *arena, wm_term *term);
