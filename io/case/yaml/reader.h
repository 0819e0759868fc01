// The helpers that turn nodes into checked values.
// Each wm_read function accepts a NULL node, for an absent key, and then leaves its result as it was.
#pragma once

#include "engine/case/case.h"
#include "engine/expression/parse.h"
#include "io/case/yaml/node.h"

#include <math.h>

typedef struct wm_reader {
    wm_case *description; // filled from the top: the domain and the time come before any model
    wm_arena *arena;      // the description's
    wm_scope scope;       // the parameters
    WM_LIST(const wm_material *) materials;
    const wm_input_file *stored_files; // if there are any, they stand in for the disk
    size_t stored_file_count;
    size_t range_values;               // that `{from, to, count}` and the like have made so far
    size_t copied_edges, fitted_poles; // likewise, by layouts and by tables of indices
    double highest_frequency;          // of the pulses and continuous waves, once they are known; or 0
    bool has_precision;                // the case names one
    double sheet_thickness;            // that a shape without any gets; 0 where such a shape is refused
    const wm_copy *copy;               // that is being read, if any
    double copied_bytes;               // of text, by all copies so far
} wm_reader;

// A key of a section, or a word that a key may have as its value. A table ends with `{0}`.
typedef struct wm_key {
    const char *name;
    const char *help;
    enum { WM_OPTIONAL, WM_REQUIRED } need;
} wm_key;

// A model's part of a case: its section and the probes.
typedef struct wm_model_reader {
    const char *section;
    wm_status (*read)(wm_reader *reader, const wm_node *section, const wm_node *probes, size_t probe_count);
} wm_model_reader;

// ---- Structure (structure.c)

// The node must be a map, with the required keys and no others than those of the tables. `more` may be NULL.
wm_status wm_read_keys(const wm_node *map, const wm_key *keys, const wm_key *more);
// The map must have exactly one of these keys. Gives its row in the table and its value.
wm_status wm_read_one_of(const wm_node *map, const wm_key *keys, int *row, const wm_node **value);
// Gives the row of the word, in any letter case.
wm_status wm_read_word(const wm_node *node, const wm_key *words, int *row);
wm_status wm_read_flag(const wm_node *node, bool *flag);
wm_status wm_read_text(const wm_node *node, const char **text);
// A map, or a list of one-key maps, as an array of nodes whose keys are distinct identifiers.
wm_status wm_read_named(wm_reader *reader, const wm_node *node, const wm_node **entries, size_t *count);
// Gives the index of the entry that the node names. `what` is "body" or the like.
wm_status wm_read_reference(const wm_node *node, const char *what, const wm_node *entries, size_t count,
                            size_t *index);
// The same among any items with a `name`, whose names lie `stride` bytes apart.
wm_status wm_read_name_among(const wm_node *node, const char *what, const char *const *names, size_t stride,
                             size_t count, size_t *index);
#define WM_READ_NAME(node, what, items, count, index)                                                        \
    wm_read_name_among(node, what, (count) > 0 ? &(items)->name : NULL, sizeof *(items), count, index)
// Splits `boundaries` into the node of each side, low and high; NULL where it says nothing.
// Refuses an axis that is `periodic` at one end only.
wm_status wm_read_sides(const wm_reader *reader, const wm_node *node, const wm_node *sides[3][2]);

// ---- Numbers (numbers.c). All are finite and in SI.

typedef struct wm_limits {
    double low, high;
    bool above_low; // `low` itself is refused
} wm_limits;

#define WM_ANY_VALUE ((wm_limits){-INFINITY, INFINITY, false})
#define WM_POSITIVE ((wm_limits){0, INFINITY, true})
#define WM_AT_LEAST(low) ((wm_limits){(low), INFINITY, false})
#define WM_FROM_TO(low, high) ((wm_limits){(low), (high), false})

// An expression of any dimension. `variables` is the mask of those that it may use.
wm_status wm_read_term(wm_reader *reader, const wm_node *node, unsigned variables, wm_term *term);
wm_status wm_read_expression(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                             unsigned variables, const wm_expression **expression);
// One expression for each axis of the case.
wm_status wm_read_expressions(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                              unsigned variables, const wm_expression *expressions[3]);
wm_status wm_read_number(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                         double *value);
wm_status wm_read_integer(wm_reader *reader, const wm_node *node, int64_t low, int64_t high, int64_t *value);
// Reads a key of the map. `setting->value` holds the default.
wm_status wm_read_setting(wm_reader *reader, const wm_node *map, const char *key, wm_dimension dimension,
                          wm_limits limits, wm_setting *setting);
// A list of exactly `count` numbers.
wm_status wm_read_numbers(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                          size_t count, double *values);
// `[low, high]`, with low < high.
wm_status wm_read_band(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                       double band[2]);
// One number, a list, or `{from, to, count}` with both ends.
wm_status wm_read_values(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                         const double **values, size_t *count);
// Refuses a range of `count` values if the case's ranges would hold too many in all.
wm_status wm_read_allow_range(wm_reader *reader, const wm_node *node, size_t count);
// One number for each axis of the case.
wm_status wm_read_vector(wm_reader *reader, const wm_node *node, wm_dimension dimension, double vector[3]);
// A coordinate in the domain, faces included.
wm_status wm_read_coordinate(wm_reader *reader, const wm_node *node, int axis, double *coordinate);
// A point in the domain, faces included.
wm_status wm_read_point(wm_reader *reader, const wm_node *node, double point[3]);

// ---- Files (named_file.c)

// The path of a file that the case names, or NULL if memory ran out.
const char *wm_path_beside_case(wm_reader *reader, const char *name);
// The file that the node names, relative to the case file. It becomes one of the case's input files.
wm_status wm_read_named_file(wm_reader *reader, const wm_node *node, size_t limit, wm_input_file *file);
// Adds to what `check` says of the files.
wm_status wm_add_note(wm_reader *reader, const char *note);
