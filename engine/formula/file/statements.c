// The grammar of statements. A loop that plainly counts is charged here for all its rounds; any other pays a
// guard for each round as it runs.
#include "engine/formula/file/reader.h"
#include "engine/util/numbers.h"

#include <stdio.h>

enum { NOT_COUNTED = -1, PART_SIZE = 96 };

typedef struct wm_enclosure {
    bool is_loop, has_exit;
    struct wm_enclosure *outer;
} wm_enclosure;

typedef struct loop {
    wm_enclosure enclosure;
    int line;
    int64_t work_before;
    const wm_token *start;        // of all that repeats
    const wm_token *test, *after; // the tokens of the condition
    size_t test_end;              // in the code
    bool never_repeats;
} loop;

static wm_status read_statement(wm_file_reader *self, bool *returns);

// Braces keep each statement's code together, whatever it has become.
static wm_status read_body(wm_file_reader *self, bool *returns) {
    const bool has_braces = wm_token_is(self->next, "{");
    wm_text_print(&self->code, "%s", has_braces ? "" : "{ ");
    WM_TRY(read_statement(self, returns));
    wm_text_print(&self->code, "%s", has_braces ? "" : "} ");
    return WM_OK;
}

static wm_status read_condition(wm_file_reader *self, wm_value *value) {
    WM_TRY(wm_read_full_expression(self, value));
    return wm_check_truth(value);
}

static wm_status read_if(wm_file_reader *self, bool *returns) {
    bool all_return = true;
    do {
        wm_value condition;
        WM_TRY(wm_expect(self, "("));
        wm_text_print(&self->code, "if (");
        WM_TRY(read_condition(self, &condition));
        WM_TRY(wm_expect(self, ")"));
        wm_text_print(&self->code, ") ");
        WM_TRY(read_body(self, returns));
        all_return &= *returns;
        *returns = false;
        if (!wm_take_if(self, "else"))
            return WM_OK;
        wm_text_print(&self->code, "else ");
        wm_keep_line(self);
        WM_TRY(wm_descend(self));
    } while (wm_take_if(self, "if"));
    WM_TRY(read_body(self, returns));
    *returns &= all_return;
    return WM_OK;
}

static loop start_loop(const wm_file_reader *self, int line) {
    return (loop){{true, false, self->enclosure}, line, self->cost.work, .start = self->next};
}

static wm_status read_test(wm_file_reader *self, loop *own, const char *end, wm_relation *relation) {
    wm_value value = {.start = self->code.length};
    own->test = self->next;
    if (*end == ';' && wm_token_is(self->next, end))
        wm_make_known(self, &value, &wm_int_type, 1);
    else
        WM_TRY(read_condition(self, &value));
    wm_wrap_code(self, &value, self->code.length, "(", ")");
    own->after = self->next;
    own->test_end = self->code.length;
    own->never_repeats = value.is_known && value.number == 0;
    *relation = value.relation;
    return wm_expect(self, end);
}

static wm_status read_rounds(wm_file_reader *self, loop *own) {
    bool returns = false;
    self->enclosure = &own->enclosure;
    const wm_status status = read_body(self, &returns);
    self->enclosure = own->enclosure.outer;
    return status;
}

static bool may_end(const loop *own) {
    for (const wm_token *token = own->test; token < own->after; token++) {
        const wm_symbol *symbol = wm_find_symbol(token);
        // Passed arrays may be one and the same.
        if ((symbol && (symbol->is_reference || (symbol->changed_at && symbol->changed_at > own->start))) ||
            wm_token_is_any(token, "sum vector_sum rate set"))
            return true;
    }
    return own->enclosure.has_exit;
}

static wm_status charge(wm_file_reader *self, const loop *own, int64_t rounds) {
    const int64_t work = self->cost.work - own->work_before + 1;
    self->source->line = own->line;
    if (own->never_repeats)
        return WM_OK;
    if (rounds != NOT_COUNTED && !own->enclosure.has_exit)
        return wm_add_cost(self, (wm_cost){.work = WM_MAX(rounds - 1, 0) * work});
    if (!may_end(own))
        return wm_refuse("this loop never ends, as it changes nothing in its condition and has no 'break'");
    char guard[PART_SIZE];
    snprintf(guard, sizeof guard, " && calc_may_go_on(%" PRId64 ", calc_guard, %d)", work, own->line);
    wm_insert_code(self, own->test_end, guard);
    return wm_add_cost(self, (wm_cost){.can_fault = true, .has_guarded_loop = true});
}

// Of `for (i = FIRST; i < BOUND; i += STEP)` and its like. A counter that would wrap gives more than any
// limit.
static int64_t count_rounds(wm_relation first, wm_relation bound, wm_relation step) {
    if (!first.variable || bound.variable != first.variable || step.variable != first.variable ||
        strcmp(first.sign, "=") != 0 || !wm_is_listed(bound.sign, "< <= > >=") ||
        !wm_is_listed(step.sign, "+= -="))
        return NOT_COUNTED;
    const int64_t direction = *bound.sign == '<' ? 1 : -1,
                  change = *step.sign == '+' ? step.number : -step.number;
    const int64_t span = direction * (bound.number - first.number) + (bound.sign[1] == '=');
    if (span <= 0)
        return 0;
    if (direction * change <= 0)
        return INT32_MAX;
    const int64_t rounds = (span - 1) / (direction * change) + 1, last = first.number + rounds * change;
    return last < INT32_MIN || last > INT32_MAX ? INT32_MAX : rounds;
}

// With the mark that ends it. It may be empty.
static wm_status read_effect(wm_file_reader *self, const char *end, wm_relation *relation) {
    wm_value value = {0};
    if (!wm_token_is(self->next, end))
        WM_TRY(wm_read_full_expression(self, &value));
    *relation = value.relation;
    wm_text_print(&self->code, "%s ", end);
    return wm_expect(self, end);
}

static wm_status read_declaration(wm_file_reader *self, wm_relation *relation) {
    wm_symbol specifiers = {0};
    WM_TRY(wm_read_specifiers(self, &specifiers));
    return wm_read_variables(self, &specifiers, relation);
}

static wm_status read_for(wm_file_reader *self) {
    const int line = self->source->line;
    wm_relation first = {0}, bound = {0}, step = {0};
    WM_TRY(wm_expect(self, "("));
    self->scope++;
    wm_text_print(&self->code, "{ ");
    WM_TRY(wm_starts_type(self, self->next) ? read_declaration(self, &first)
                                            : read_effect(self, ";", &first));
    loop own = start_loop(self, line);
    wm_text_print(&self->code, "for (; ");
    WM_TRY(read_test(self, &own, ";", &bound));
    wm_text_print(&self->code, "; ");
    WM_TRY(read_effect(self, ")", &step));
    const int64_t rounds = count_rounds(first, bound, step);
    wm_symbol *counter = rounds == NOT_COUNTED ? &(wm_symbol){0} : first.variable;
    const bool rises = rounds > 0 && *bound.sign == '<', is_bounded = rounds > 0 && rounds < INT32_MAX;
    const int64_t last = is_bounded ? bound.number + (bound.sign[1] == '=' ? 0 : rises ? -1 : 1) : 0;
    counter->lowest = !is_bounded ? INT32_MIN : rises ? first.number : last;
    counter->highest = rises ? last : first.number;
    counter->is_counter = true;
    WM_TRY(read_rounds(self, &own));
    counter->is_counter = false;
    wm_text_print(&self->code, "} ");
    WM_TRY(charge(self, &own, rounds));
    wm_leave_scope(self);
    return WM_OK;
}

static wm_status read_while(wm_file_reader *self, bool tests_last) {
    loop own = start_loop(self, self->source->line);
    wm_relation relation;
    if (tests_last) {
        wm_text_print(&self->code, "do ");
        WM_TRY(read_rounds(self, &own));
        WM_TRY(wm_expect(self, "while"));
    }
    WM_TRY(wm_expect(self, "("));
    wm_text_print(&self->code, "while (");
    WM_TRY(read_test(self, &own, ")", &relation));
    wm_text_print(&self->code, tests_last ? "); " : ") ");
    WM_TRY(tests_last ? wm_expect(self, ";") : read_rounds(self, &own));
    return charge(self, &own, NOT_COUNTED);
}

// Labels stand only in the switch's own braces, and declarations never do, so no jump enters a loop or skips
// an initialiser.
static wm_status read_cases(wm_file_reader *self, const wm_value_type *type) {
    WM_TRY(wm_expect(self, "{"));
    wm_text_print(&self->code, ") { ");
    for (bool returns = false; !wm_take_if(self, "}");) {
        if (wm_take_if(self, "case")) {
            int64_t number = 0;
            WM_TRY(wm_read_whole_constant(self, "a 'case'", &number));
            wm_text_print(&self->code, "case ");
            wm_make_known(self, &(wm_value){.start = self->code.length}, type, (uint64_t)number);
        } else if (wm_take_if(self, "default")) {
            wm_text_print(&self->code, "default");
        } else {
            WM_TRY(read_statement(self, &returns));
            continue;
        }
        WM_TRY(wm_expect(self, ":"));
        wm_text_print(&self->code, ":; ");
    }
    wm_text_print(&self->code, "} ");
    return WM_OK;
}

static wm_status read_switch(wm_file_reader *self) {
    wm_value value;
    WM_TRY(wm_expect(self, "("));
    wm_text_print(&self->code, "switch (");
    WM_TRY(wm_read_full_expression(self, &value));
    if (value.type->form != WM_FORM_WHOLE)
        return wm_refuse("'switch' takes a whole number, not %s", value.type->name);
    WM_TRY(wm_expect(self, ")"));
    wm_enclosure enclosure = {.outer = self->enclosure};
    self->enclosure = &enclosure;
    const wm_status status = read_cases(self, wm_common_type(value.type, value.type));
    self->enclosure = enclosure.outer;
    return status;
}

static wm_status read_jump(wm_file_reader *self, const wm_token *word) {
    wm_enclosure *target = self->enclosure;
    while (target && !target->is_loop && wm_token_is(word, "continue"))
        target = target->outer;
    if (!target)
        return wm_refuse("this '%s' is in no loop", word->word->text);
    target->has_exit |= wm_token_is(word, "break");
    wm_text_print(&self->code, "%s; ", word->word->text);
    return wm_expect(self, ";");
}

static wm_status read_return(wm_file_reader *self) {
    const wm_routine *routine = self->routine;
    for (wm_enclosure *enclosure = self->enclosure; enclosure; enclosure = enclosure->outer)
        enclosure->has_exit = true;
    wm_text_print(&self->code, "return ");
    if (wm_token_is(self->next, ";") != (routine->result == &wm_void_type))
        return wm_refuse("'%s' returns %s", routine->name->word->text,
                         routine->result == &wm_void_type ? "no value" : "a value");
    if (routine->result != &wm_void_type) {
        wm_value value;
        WM_TRY(wm_read_full_expression(self, &value));
        WM_TRY(wm_convert(self, &value, self->code.length, routine->result));
    }
    wm_text_print(&self->code, "; ");
    return wm_expect(self, ";");
}

static wm_status choose_statement(wm_file_reader *self, bool *returns) {
    if (wm_token_is(self->next, "{"))
        return wm_read_compound(self, returns);
    if (wm_take_if(self, "if"))
        return read_if(self, returns);
    if (wm_take_if(self, "for"))
        return read_for(self);
    if (wm_token_is_any(self->next, "while do"))
        return read_while(self, wm_token_is(wm_take(self), "do"));
    if (wm_take_if(self, "switch"))
        return read_switch(self);
    if (wm_token_is_any(self->next, "break continue"))
        return read_jump(self, wm_take(self));
    if ((*returns = wm_take_if(self, "return")))
        return read_return(self);
    if (wm_starts_type(self, self->next) && wm_take(self))
        return wm_refuse("a declaration needs braces round it here");
    wm_relation relation;
    return read_effect(self, ";", &relation);
}

static wm_status read_statement(wm_file_reader *self, bool *returns) {
    const int depth = self->depth;
    *returns = false;
    wm_keep_line(self);
    WM_TRY(wm_descend(self));
    WM_TRY(wm_add_cost(self, (wm_cost){.work = 1, .size = 1}));
    WM_TRY(choose_statement(self, returns));
    self->depth = depth;
    return WM_OK;
}

wm_status wm_read_compound(wm_file_reader *self, bool *returns) {
    WM_TRY(wm_expect(self, "{"));
    wm_text_print(&self->code, "{ ");
    self->scope++;
    for (*returns = false; !wm_take_if(self, "}");) {
        wm_relation relation;
        bool leaves = false;
        wm_keep_line(self);
        WM_TRY(wm_starts_type(self, self->next) ? read_declaration(self, &relation)
                                                : read_statement(self, &leaves));
        *returns |= leaves;
    }
    wm_leave_scope(self);
    wm_text_print(&self->code, "} ");
    return WM_OK;
}
