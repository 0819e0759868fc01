// The grammar of a calc's file, which is a part of OpenCL C. Each rule checks types and writes its own code,
// with names of its own. That code has no undefined behaviour: whole numbers wrap, variables start at 0, and
// what cannot be proved here is left to the guards of kernels/primitives/calc_file.cl.
#pragma once

#include "engine/formula/file/types.h"
#include "engine/formula/translator.h"

// docs/user-physics.md states these.
enum {
    WM_MOST_POINT_WORK = 1000000,
    WM_MOST_PAIR_WORK = 100000,
    WM_MOST_CODE = 20000,
    WM_MOST_PRIVATE_BYTES = 8 << 10,
    WM_MOST_TABLE_BYTES = 32 << 10,
    WM_DEEPEST_NESTING = 200,
    WM_LONGEST_CHAIN = 1000
};

// Of some code, with the functions that it calls put in their places.
typedef struct wm_cost {
    int64_t work; // operations done; a guarded loop counts once, and pays for each round as it runs
    int64_t size; // operations written
    int64_t private_bytes;
    bool can_fault, has_guarded_loop;
} wm_cost;

typedef struct wm_symbol {
    wm_word *word;
    const char *code;
    const wm_value_type *type;
    const wm_token *declared_at;
    bool is_type, is_const, is_static;
    bool is_table;          // it lies in constant memory
    const char *definition; // the code of such a number's value, or NULL
    bool is_known;          // a whole number whose value is `number`
    int64_t number;
    bool is_reference;          // an array that was passed; its length comes with it
    bool is_counter;            // of a loop whose body is being read
    int64_t lowest, highest;    // of a counter
    const wm_token *changed_at; // last
    int scope;                  // 0 outside functions and blocks
    struct wm_symbol *hidden, *earlier;
} wm_symbol;

// Code that stands outside all others.
typedef struct wm_piece {
    const char *code;
    int first_line;
} wm_piece;

enum { WM_MOST_PARAMETERS = 32 };

// A function, or a block.
typedef struct wm_routine {
    const wm_token *name, *body, *end;
    const char *code;
    const wm_value_type *result;
    wm_symbol *parameters;
    int parameter_count;
    bool is_block, is_started, is_read;
    wm_calc_block block;
    size_t piece;
    int call_depth;
    wm_cost cost;
} wm_routine;

// As in `i < 10`, `i = 0` and `i += 2`: a variable of the type int, an operator and a known number.
typedef struct wm_relation {
    wm_symbol *variable;
    const char *sign;
    int64_t number;
} wm_relation;

// An expression, whose code reaches from `start` to that of the next one or to the end.
typedef struct wm_value {
    const wm_value_type *type;
    size_t start;
    int height;
    bool is_constant; // the compiler can work it out
    bool is_known;    // a whole number whose value is `number`
    int64_t number;
    bool is_place, is_const, has_effect;
    wm_symbol *symbol;       // that it is, or is a part of
    bool is_part, is_picked; // the second as in `v.yx`
    wm_relation relation;
} wm_value;

typedef struct wm_file_sum {
    const wm_token *owner, *name;
    const char *member;
    bool in_pair;
} wm_file_sum;

typedef struct wm_file_reader {
    wm_calc_source *source;
    wm_translator *translator; // NULL for the condition of an `#if`
    const wm_value_type *real, *vector;
    const wm_token *next;
    int depth;

    wm_text head; // structs and prototypes
    wm_text code; // of the piece that is being read
    int code_line;
    int name_count;
    wm_symbol *symbols; // the latest first
    int scope;

    wm_routine *routine;            // that is being read, or NULL
    wm_cost cost;                   // of it so far
    wm_text constants;              // the declarations that a block starts with
    WM_LIST(wm_symbol) parameters;  // of the case, that the block has met
    struct wm_enclosure *enclosure; // the innermost loop or switch
    wm_file_sum sums[WM_MAX_SUMS];
    int sum_count;
} wm_file_reader;

// ---- reader.c

const wm_token *wm_take(wm_file_reader *self);
bool wm_take_if(wm_file_reader *self, const char *text);
wm_status wm_expect(wm_file_reader *self, const char *text);
wm_status wm_expect_name(wm_file_reader *self, const wm_token **name);
wm_status wm_refuse_next(wm_file_reader *self, const char *expected);
// Each rule that can hold itself calls this first, and lowers `depth` when it is done.
wm_status wm_descend(wm_file_reader *self);
wm_status wm_add_cost(wm_file_reader *self, wm_cost cost);

void wm_insert_code(wm_file_reader *self, size_t at, const char *text);
// Puts text round the code of a value, which reaches to `end`.
void wm_wrap_code(wm_file_reader *self, const wm_value *value, size_t end, const char *before,
                  const char *after);
void wm_cut_code(wm_file_reader *self, size_t length);
// Gives the next token's code the line that it has in the file.
void wm_keep_line(wm_file_reader *self);

wm_status wm_make_name(wm_file_reader *self, const char *stem, const char **code);
// Gives the symbol a name on the device, and makes it visible.
wm_status wm_declare(wm_file_reader *self, const wm_symbol *symbol);
// These give NULL if no such name has been declared before the token.
wm_symbol *wm_find_symbol(const wm_token *name);
wm_routine *wm_find_function(const wm_token *name);
void wm_leave_scope(wm_file_reader *self);

// ---- operators.c. These work on the values whose code came last.

void wm_make_known(wm_file_reader *self, wm_value *value, const wm_value_type *type, uint64_t bits);
// As an assignment does. The code of the value reaches to `end`.
wm_status wm_convert(wm_file_reader *self, wm_value *value, size_t end, const wm_value_type *type);
wm_status wm_check_truth(const wm_value *value);
// Starts `result` from the values that it is made of.
wm_status wm_combine(wm_file_reader *self, const wm_value *parts, int count, wm_value *result);
wm_status wm_apply_unary(wm_file_reader *self, const wm_token *sign, wm_value *value);
wm_status wm_apply_binary(wm_file_reader *self, const char *sign, wm_value *left, const wm_value *right);
wm_status wm_apply_choice(wm_file_reader *self, wm_value parts[3]);
wm_status wm_apply_assignment(wm_file_reader *self, const char *sign, wm_value *left, wm_value *right);
// `sign` is ++ or --.
wm_status wm_apply_step(wm_file_reader *self, const char *sign, bool gives_old, wm_value *value);
wm_status wm_note_change(wm_file_reader *self, const wm_value *place);

// ---- expressions.c

wm_status wm_read_full_expression(wm_file_reader *self, wm_value *value);
// One without a comma.
wm_status wm_read_operand(wm_file_reader *self, wm_value *value);
// Leaves no code. `what` is for the message.
wm_status wm_read_whole_constant(wm_file_reader *self, const char *what, int64_t *number);

// ---- literals.c

wm_status wm_read_literal(wm_file_reader *self, wm_value *value);
// The type of a constant such as M_PI, or NULL.
const wm_value_type *wm_built_in_constant(const wm_token *name);

// ---- calls.c

// After a '('. Takes the ')' too.
wm_status wm_read_arguments(wm_file_reader *self, wm_value arguments[WM_MOST_PARAMETERS], int *count);
// Where an argument's code ends. Changing it moves the later ones, so go from the last to the first.
size_t wm_argument_end(const wm_file_reader *self, const wm_value *arguments, int count, int index);
wm_status wm_read_call(wm_file_reader *self, wm_value *value);

// ---- built_ins.c

wm_status wm_call_built_in(wm_file_reader *self, const wm_token *name, wm_value *arguments, int count,
                           wm_value *value);

// ---- model_names.c

// As in `b.density`.
wm_status wm_read_model_member(wm_file_reader *self, wm_value *value);
// Leaves the type NULL if the name is no parameter, constant or quantity.
wm_status wm_use_model_name(wm_file_reader *self, const wm_token *name, wm_value *value);

// ---- declarations.c

bool wm_starts_type(const wm_file_reader *self, const wm_token *token);
// These fill the symbol's type and its marks, and then its name and array sizes.
wm_status wm_read_specifiers(wm_file_reader *self, wm_symbol *symbol);
wm_status wm_read_declarator(wm_file_reader *self, bool needs_name, wm_symbol *symbol);
// What follows the specifiers, with the ';'. `last` tells of an `int i = 0` at its end.
wm_status wm_read_variables(wm_file_reader *self, const wm_symbol *specifiers, wm_relation *last);
// Makes the type an array of itself. `length` is 0 while it is open.
wm_status wm_make_array(wm_file_reader *self, const wm_value_type **type, int64_t length);

// ---- initialisers.c

// Closes the size of an array that had none.
wm_status wm_read_initialiser(wm_file_reader *self, const wm_value_type **type, wm_value *value);

// ---- statements.c

// From '{' to '}'. `returns` tells whether its end is surely never reached.
wm_status wm_read_compound(wm_file_reader *self, bool *returns);
