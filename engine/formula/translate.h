// Turns a case's own calc, from formulas or from a file, into OpenCL C functions of one point or one pair.
// The model says which quantities there are, and afterwards writes the code that calls the functions.
//
// For a calc with the identifier ID, the text defines:
//   ID_inputs     the members x, y, z and t, and qN for each quantity N that is read
//   ID_results    the running sums, and qN for each quantity N that is written
//   ID_BLOCK(const ID_inputs *, ID_results *, CONSTANTS_SPACE real *constants), for each block that it has
#pragma once

#include "engine/case/calcs.h"

typedef enum wm_calc_block { WM_AT_POINT, WM_WITH_FLUID, WM_WITH_WALLS, WM_CALC_BLOCKS } wm_calc_block;

// The BLOCK in the functions' names, and the keys that name the actions.
extern const char *const wm_calc_block_names[WM_CALC_BLOCKS], *const wm_calc_action_names[WM_CALC_ACTIONS];

typedef struct wm_quantity {
    const char *name; // as a calc writes it; a neighbour's starts with "b."
    wm_dimension dimension;
    bool is_vector;
    unsigned blocks;  // bit b: block b may read it
    unsigned actions; // bit a: a calc with action a may write it
    int property;     // the model's own index, or -1
    const char *code; // OpenCL C that gives it, in which `$` stands for the axis
} wm_quantity;

enum { WM_MAX_QUANTITIES = 160, WM_MAX_SUMS = 32 };

// What all calcs of a model share.
typedef struct wm_calc_context {
    wm_arena *arena;
    const wm_calcs_case *user;
    wm_type precision;
    int axes; // of a vector
    bool has_pairs;
    wm_quantity quantities[WM_MAX_QUANTITIES];
    int quantity_count;
    wm_numbers constants;              // so that the text stays the same when a parameter changes
    size_t private_bytes, table_bytes; // that the files have taken so far
} wm_calc_context;

typedef struct wm_calc_code {
    const wm_calc_case *calc;
    const char *identifier, *text;
    wm_calc_action action;
    bool has_block[WM_CALC_BLOCKS];
    unsigned char read[WM_MAX_QUANTITIES];    // bit b: by block b
    unsigned char written[WM_MAX_QUANTITIES]; // bit c: component c
    bool can_fault[WM_CALC_BLOCKS];           // a guard may then set `guards.fault` in ID_results
    bool has_guarded_loop;
    const char *sums[WM_MAX_SUMS + 1]; // each a real within ID_results; that fault may be the last
    int sum_count;
} wm_calc_code;

// Refuses a name that is taken, at `where`.
wm_status wm_calc_offer(wm_calc_context *context, wm_quantity quantity, wm_location where);
// Gives the code of each calc.
wm_status wm_calcs_translate(wm_calc_context *context, wm_calc_code **result);
// Call it last, also after a failure, whose status it passes on. It moves the constants into the arena.
wm_status wm_calcs_finish(wm_calc_context *context, wm_status status);
// Assigns each quantity that the block reads to its member of `in`.
void wm_calc_print_inputs(const wm_calc_context *context, const wm_calc_code *code, wm_calc_block block,
                          wm_text *text);

static inline int wm_quantity_components(const wm_calc_context *context, const wm_quantity *quantity) {
    return quantity->is_vector ? context->axes : 1;
}

typedef struct wm_member_name {
    char characters[24];
} wm_member_name;

// One component of a quantity within the structs, as "q3" or "q4.s1". An axis of -1 gives the whole.
wm_member_name wm_calc_member(const wm_calc_context *context, int quantity, int axis);
