// A calc's file as a whole. A first pass finds its constants, functions and blocks, and a second reads each
// body after those that it calls, so that their costs are known. The code keeps the lines of the file.
#include "engine/formula/file/reader.h"
#include "engine/util/build_log.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TOKENS = 500000, DEEPEST_CALL = 32, MOST_FILE_CODE = 5 * WM_MOST_CODE };

typedef struct whole_file {
    wm_file_reader reader;
    wm_tokens tokens;
    WM_LIST(wm_piece) pieces;
    WM_LIST(wm_routine *) routines;
    bool has_block[WM_CALC_BLOCKS];
} whole_file;

static wm_status preprocess(whole_file *file) {
    wm_calc_source *source = file->reader.source;
    const wm_calc_context *context = file->reader.translator->context;
    char given[512];
    snprintf(
        given, sizeof given,
        "#define REAL(value) ((real)(value))\n#define REAL_IS_DOUBLE %d\n#define INT_MAX 2147483647\n"
        "#define INT_MIN (-INT_MAX - 1)\n#define UINT_MAX 0xffffffff\n#define LONG_MAX 0x7fffffffffffffff\n"
        "#define LONG_MIN (-LONG_MAX - 1)\n#define ULONG_MAX 0xffffffffffffffff\n"
        "#if %d\n#define DIMENSIONS %d\n#endif",
        context->precision == WM_F64, context->has_pairs, context->axes);
    WM_TRY(wm_preprocess(source, given, &file->tokens));
    WM_TRY(wm_preprocess(source, file->reader.translator->code->calc->file_text, &file->tokens));
    if (file->tokens.count > MOST_TOKENS)
        return wm_refuse("with its macros expanded, the file has more than %d tokens", MOST_TOKENS);
    return wm_tokens_end(source, &file->tokens);
}

// The grammar would refuse these too, but less plainly.
static wm_status check_tokens(whole_file *file) {
    int *line = &file->reader.source->line, depth = 0, opened_at = 0;
    for (const wm_token *token = file->tokens.items; token->kind != WM_TOKEN_END; token++) {
        *line = token->line;
        const bool is_member = token > file->tokens.items && wm_token_is(token - 1, ".");
        if (token->kind == WM_TOKEN_NAME && !is_member &&
            wm_token_is_any(token,
                            "asm __asm __asm__ __attribute__ __attribute _Pragma goto union volatile extern "
                            "__kernel __global __local printf"))
            return wm_refuse("a calc's file cannot use '%s'", token->word->text);
        if (wm_token_is(token, "{") && depth++ == 0)
            opened_at = token->line;
        if (wm_token_is(token, "}") && depth-- == 0)
            return wm_refuse("this '}' has no '{'");
    }
    *line = opened_at;
    return depth == 0 ? WM_OK : wm_refuse("this '{' has no '}'");
}

static wm_status keep_code(whole_file *file, size_t piece) {
    WM_TRY_MEMORY(file->pieces.items[piece].code =
                      wm_text_keep(&file->reader.source->arena, &file->reader.code));
    return WM_OK;
}

// Leaves the body for the second pass.
static wm_status skip_body(whole_file *file, wm_routine *routine) {
    wm_file_reader *self = &file->reader;
    routine->body = wm_take(self);
    for (int depth = 1; depth > 0; wm_take(self))
        depth += wm_token_is(self->next, "{") - wm_token_is(self->next, "}");
    routine->end = self->next;
    routine->piece = file->pieces.count;
    WM_APPEND(&file->pieces, (wm_piece){"", routine->body->line});
    WM_APPEND(&file->routines, routine);
    return WM_OK;
}

static wm_status find_block(whole_file *file) {
    static const char *const pair_blocks[WM_CALC_BLOCKS] = {"", "with_fluid", "with_walls"};
    wm_file_reader *self = &file->reader;
    wm_routine *routine = NULL;
    WM_TAKE(&self->source->arena, routine, 1);
    *routine =
        (wm_routine){wm_take(self), .result = &wm_void_type, .is_block = true, .block = WM_CALC_BLOCKS};
    const char *name = routine->name->word->text;
    wm_suggestion suggestion = {.word = name};
    for (int block = WM_WITH_FLUID; block < WM_CALC_BLOCKS; block++) {
        wm_suggestion_offer(&suggestion, pair_blocks[block]);
        routine->block = strcmp(name, pair_blocks[block]) == 0 ? (wm_calc_block)block : routine->block;
    }
    for (int action = 0; action < WM_CALC_ACTIONS; action++) {
        wm_suggestion_offer(&suggestion, wm_calc_action_names[action]);
        if (strcmp(name, wm_calc_action_names[action]) == 0) {
            routine->block = WM_AT_POINT;
            self->translator->code->action = (wm_calc_action)action;
        }
    }
    if (routine->block == WM_CALC_BLOCKS)
        return wm_refuse("unknown block '%s'%s", name,
                         suggestion.rank > 0
                             ? suggestion.text
                             : "; expected one of: with_fluid, with_walls, rates, set, after_step");
    if (routine->block != WM_AT_POINT && !self->translator->context->has_pairs)
        return wm_refuse("a calc on a grid is pointwise, so it has no block '%s'", name);
    if (file->has_block[routine->block])
        return wm_refuse("a file has only one block %s",
                         routine->block == WM_AT_POINT ? "'rates', 'set' or 'after_step'" : "of this name");
    file->has_block[routine->block] = true;
    return skip_body(file, routine);
}

// After the '('.
static wm_status read_parameters(wm_file_reader *self, wm_routine *function) {
    wm_symbol parameters[WM_MOST_PARAMETERS];
    int count = 0;
    if (wm_token_is(self->next, "void") && wm_token_is(self->next + 1, ")"))
        wm_take(self);
    for (bool more = !wm_token_is(self->next, ")"); more; more = wm_take_if(self, ",")) {
        if (count == WM_MOST_PARAMETERS)
            return wm_refuse("a function may have at most %d parameters", WM_MOST_PARAMETERS);
        wm_symbol *parameter = &parameters[count++];
        *parameter = (wm_symbol){0};
        WM_TRY(wm_read_specifiers(self, parameter));
        WM_TRY(wm_read_declarator(self, false, parameter));
        WM_TRY(wm_make_name(self, parameter->word ? parameter->word->text : "", &parameter->code));
        parameter->is_reference = parameter->type->form == WM_FORM_ARRAY;
        parameter->is_table &= parameter->is_reference;
    }
    WM_COPY(&self->source->arena, function->parameters, parameters, count);
    function->parameter_count = count;
    return wm_expect(self, ")");
}

// A prototype only makes the name known; calls are checked against the definition.
static wm_status find_function(whole_file *file, const wm_value_type *result) {
    wm_file_reader *self = &file->reader;
    const wm_token *name = NULL;
    WM_TRY(wm_expect_name(self, &name));
    wm_take(self);
    if (result->form == WM_FORM_ARRAY)
        return wm_refuse("a function cannot return an array");
    if (!name->word->function) {
        WM_TAKE(&self->source->arena, name->word->function, 1);
        name->word->function->name = name;
    }
    wm_routine *function = name->word->function, written = {function->name, .result = result};
    WM_TRY(read_parameters(self, &written));
    if (!wm_token_is(self->next, "{"))
        return wm_expect(self, ";");
    if (function->body)
        return wm_refuse("'%s' is defined twice", name->word->text);
    *function = written;
    WM_TRY(wm_make_name(self, name->word->text, &function->code));
    return skip_body(file, function);
}

static wm_status find_item(whole_file *file) {
    wm_file_reader *self = &file->reader;
    if (wm_take_if(self, ";"))
        return WM_OK;
    if (self->next->kind == WM_TOKEN_NAME && wm_token_is(self->next + 1, "{") &&
        !wm_token_is_any(self->next, "struct enum"))
        return find_block(file);
    wm_symbol specifiers = {0};
    wm_relation relation;
    const int line = self->next->line;
    WM_TRY(wm_read_specifiers(self, &specifiers));
    if (self->next->kind == WM_TOKEN_NAME && wm_token_is(self->next + 1, "("))
        return find_function(file, specifiers.type);
    WM_TRY(wm_read_variables(self, &specifiers, &relation));
    WM_APPEND(&file->pieces, (wm_piece){"", line});
    return keep_code(file, file->pieces.count - 1);
}

static void print_signature(wm_text *code, const wm_routine *function) {
    wm_text_print(code, "CALC_INLINE %s %s(calc_guards *calc_guard", function->result->code, function->code);
    for (int index = 0; index < function->parameter_count; index++) {
        const wm_symbol *parameter = &function->parameters[index];
        wm_text_print(code, ", %s",
                      parameter->is_table   ? "__constant "
                      : parameter->is_const ? "const "
                                            : "");
        wm_print_declarator(code, parameter->type, "", parameter->code);
        if (parameter->is_reference)
            wm_text_print(code, ", int length_%s", parameter->code);
    }
    wm_text_print(code, ")");
}

static wm_status read_function(wm_file_reader *self, const wm_routine *function) {
    const wm_value_type *result = function->result;
    print_signature(&self->head, function);
    wm_text_print(&self->head, ";\n");
    print_signature(&self->code, function);
    wm_text_print(&self->code, " { ");
    self->scope++;
    for (int index = 0; index < function->parameter_count; index++) {
        const wm_symbol *parameter = &function->parameters[index];
        if (parameter->word)
            WM_TRY(wm_declare(self, parameter));
        WM_TRY(wm_add_cost(
            self, (wm_cost){.private_bytes = parameter->type->members ? parameter->type->bytes : 0}));
    }
    bool returns = result == &wm_void_type, always_returns = false;
    WM_TRY(wm_read_compound(self, &always_returns));
    wm_leave_scope(self);
    returns |= always_returns;
    if (!returns) {
        wm_text_print(&self->code,
                      "calc_fail(CALC_NO_RESULT, calc_guard, %d); %s calc_zero = ", self->source->line,
                      result->code);
        wm_print_zero(&self->code, result);
        wm_text_print(&self->code, "; return calc_zero; ");
    }
    wm_text_print(&self->code, "} ");
    return wm_add_cost(self, (wm_cost){1, 1, result->members ? result->bytes : 0, .can_fault = !returns});
}

static wm_status read_block(wm_file_reader *self, const wm_routine *routine) {
    wm_calc_code *code = self->translator->code;
    bool returns = false;
    self->parameters.count = 0;
    wm_text_free(&self->constants);
    wm_translator_open(self->translator, routine->block, &self->constants);
    WM_TRY(wm_read_compound(self, &returns));
    // After a fault the remaining pairs are skipped, as each might loop up to the limit.
    if (self->cost.has_guarded_loop)
        wm_text_print(&self->constants, " if (calc_results->guards.fault != 0) return;");
    wm_text_print(&self->constants,
                  " calc_guards *calc_guard = &calc_results->guards; calc_guard->work = %d; ",
                  routine->block == WM_AT_POINT ? WM_MOST_POINT_WORK : WM_MOST_PAIR_WORK);
    wm_wrap_code(self, &(wm_value){0}, self->code.length, wm_text_string(&self->constants), "} ");
    code->can_fault[routine->block] = self->cost.can_fault;
    code->has_guarded_loop |= self->cost.has_guarded_loop;
    self->translator->context->private_bytes += (size_t)self->cost.private_bytes;
    return wm_text_status(&self->constants);
}

static wm_status read_routine(whole_file *file, wm_routine *routine, int depth, int64_t *total_size) {
    wm_file_reader *self = &file->reader;
    if (routine->is_read)
        return WM_OK;
    if (routine->is_started)
        return wm_refuse("this call leads back to '%s', but a calc has no recursion",
                         routine->name->word->text);
    routine->is_started = true;
    for (const wm_token *token = routine->body; token < routine->end; token++) {
        wm_routine *called = wm_token_is(token + 1, "(") ? wm_find_function(token) : NULL;
        if (!called || !called->body)
            continue;
        self->source->line = token->line;
        if (depth < DEEPEST_CALL)
            WM_TRY(read_routine(file, called, depth + 1, total_size));
        if (depth == DEEPEST_CALL || called->call_depth == DEEPEST_CALL)
            return wm_refuse("calls are nested more than %d deep", DEEPEST_CALL);
        if (called->call_depth >= routine->call_depth)
            routine->call_depth = called->call_depth + 1;
    }
    self->routine = routine;
    self->cost = (wm_cost){0};
    self->next = routine->body;
    self->source->line = self->code_line = routine->body->line;
    WM_TRY(routine->is_block ? read_block(self, routine) : read_function(self, routine));
    routine->cost = self->cost;
    routine->is_read = true;
    if ((*total_size += self->cost.size) > MOST_FILE_CODE)
        return wm_refuse("the file's blocks and functions are longer than %d operations in all",
                         MOST_FILE_CODE);
    return keep_code(file, routine->piece);
}

static wm_status check_results(wm_file_reader *self) {
    for (const wm_file_sum *sum = self->sums; sum < self->sums + self->sum_count; sum++)
        if (!sum->in_pair) {
            self->source->line = sum->name->line;
            return wm_refuse("neither 'with_fluid' nor 'with_walls' adds to '%s.%s'", sum->owner->word->text,
                             sum->name->word->text);
        }
    for (int index = 0; index < self->translator->context->quantity_count; index++)
        if (self->translator->code->written[index])
            return WM_OK;
    self->source->line = 0;
    return wm_refuse("the file changes no property; it needs a block such as 'rates { rate.NAME += 1; }' or "
                     "'set { set.NAME = 1; }'");
}

static wm_status assemble(const whole_file *file) {
    wm_translator *translator = file->reader.translator;
    wm_calc_code *code = translator->code;
    wm_text *text = &translator->functions;
    wm_text_print(&translator->sum_members, " calc_guards guards;");
    if (code->sum_count > 0 && (code->can_fault[WM_WITH_FLUID] || code->can_fault[WM_WITH_WALLS]))
        code->sums[code->sum_count++] = "guards.fault";
    wm_text_print(text, "%s", wm_text_string(&file->reader.head));
    wm_build_log_mark_input(text, code->identifier, code->calc->file_path);
    int line = 1;
    for (size_t index = 0; index < file->pieces.count; index++) {
        const wm_piece *piece = &file->pieces.items[index];
        for (; line < piece->first_line; line++)
            wm_text_append(text, "\n", 1);
        wm_text_print(text, "%s", piece->code);
        for (const char *at = piece->code; *at; at++)
            line += *at == '\n';
    }
    wm_text_print(text, "\n#line 1 \"generated\"\n");
    return wm_text_status(&file->reader.head);
}

static wm_status translate(whole_file *file) {
    wm_file_reader *self = &file->reader;
    WM_TRY(preprocess(file));
    WM_TRY(check_tokens(file));
    for (self->next = file->tokens.items; self->next->kind != WM_TOKEN_END;)
        WM_TRY(find_item(file));
    int64_t total_size = 0;
    for (size_t index = 0; index < file->routines.count; index++)
        WM_TRY(read_routine(file, file->routines.items[index], 0, &total_size));
    WM_TRY(check_results(self));
    return assemble(file);
}

wm_status wm_translate_file(wm_translator *self) {
    wm_calc_source source = {0};
    const wm_value_type *real = self->context->precision == WM_F64 ? &wm_double_type : &wm_float_type;
    whole_file file = {
        .reader = {&source, self, real, wm_vector_type(real, self->context->axes), .depth = 0}};
    const wm_status status = translate(&file);
    wm_text_free(&file.reader.head);
    wm_text_free(&file.reader.code);
    wm_text_free(&file.reader.constants);
    free(file.reader.parameters.items);
    free(file.tokens.items);
    free(file.pieces.items);
    free(file.routines.items);
    wm_calc_source_free(&source);
    return wm_error_place(status, (wm_location){self->code->calc->file_path, source.line, 0});
}
