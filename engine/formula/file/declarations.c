// The grammar of types and variables.
#include "engine/formula/file/reader.h"
#include "engine/util/numbers.h"
#include "engine/util/scoped.h"

#include <string.h>

enum { MOST_MEMBERS = 64, DEEPEST_TYPE = 8, LONGEST_DEFINITION = 1024 };

static const char qualifiers[] = "const constant __constant static inline __private private typedef";

// NULL if the token names no type by itself.
static const wm_value_type *find_type(const wm_file_reader *self, const wm_token *token) {
    const wm_symbol *symbol = wm_find_symbol(token);
    if (symbol)
        return symbol->is_type ? symbol->type : NULL;
    if (wm_token_is_any(token, "real real2 real3 real4"))
        return wm_vector_type(self->real, token->word->text[4] ? token->word->text[4] - '0' : 1);
    if (wm_token_is(token, "size_t"))
        return wm_whole_type(8, false);
    return wm_token_is(token, "vector") ? self->vector : wm_type_named(token->word->text);
}

bool wm_starts_type(const wm_file_reader *self, const wm_token *token) {
    return token->kind == WM_TOKEN_NAME && (wm_token_is_any(token, qualifiers) || find_type(self, token) ||
                                            wm_token_is_any(token, "struct enum signed unsigned"));
}

static wm_status check_extent(int64_t bytes, int depth) {
    if (bytes > WM_MOST_TABLE_BYTES)
        return wm_refuse("an array or a struct may take at most %d KiB", WM_MOST_TABLE_BYTES >> 10);
    return depth <= DEEPEST_TYPE ? WM_OK
                                 : wm_refuse("arrays and structs are nested more than %d deep", DEEPEST_TYPE);
}

wm_status wm_make_array(wm_file_reader *self, const wm_value_type **type, int64_t length) {
    const wm_value_type *element = *type;
    if (element->bytes == 0)
        return wm_refuse("the elements of an array need a size");
    WM_TRY(check_extent(WM_MIN(length, INT32_MAX) * element->bytes, element->depth + 1));
    wm_value_type *array = NULL;
    WM_TAKE(&self->source->arena, array, 1);
    *array = (wm_value_type){"an array",         NULL,        WM_FORM_ARRAY, (int)length * element->bytes,
                             element->alignment, (int)length, element,       .depth = element->depth + 1};
    *type = array;
    return WM_OK;
}

static wm_status read_sizes(wm_file_reader *self, const wm_value_type **type) {
    int64_t length = 0;
    if (!wm_take_if(self, "["))
        return WM_OK;
    WM_TRY(wm_descend(self));
    if (!wm_token_is(self->next, "]")) {
        WM_TRY(wm_read_whole_constant(self, "the size of an array", &length));
        if (length < 1)
            return wm_refuse("the size of an array must be at least 1");
    }
    WM_TRY(wm_expect(self, "]"));
    WM_TRY(read_sizes(self, type));
    self->depth--;
    return wm_make_array(self, type, length);
}

wm_status wm_read_declarator(wm_file_reader *self, bool needs_name, wm_symbol *symbol) {
    if (needs_name || !wm_token_is_any(self->next, ", ) [")) {
        WM_TRY(wm_expect_name(self, &symbol->declared_at));
        symbol->word = symbol->declared_at->word;
    }
    if (symbol->type == &wm_void_type)
        return wm_refuse("only a function can be 'void'");
    return read_sizes(self, &symbol->type);
}

static wm_status add_member(wm_value_type *type, wm_member *members, const wm_symbol *member) {
    const wm_value_type *own = member->type;
    if (type->length == MOST_MEMBERS)
        return wm_refuse("a struct may have at most %d members", MOST_MEMBERS);
    if (own->bytes == 0 || member->is_table || member->is_type)
        return wm_refuse("'%s' must be a plain member with a size", member->word->text);
    for (int index = 0; index < type->length; index++)
        if (members[index].name == member->word)
            return wm_refuse("'%s' is declared twice", member->word->text);
    members[type->length++] = (wm_member){member->word, own};
    type->bytes += (own->alignment - type->bytes % own->alignment) % own->alignment + own->bytes;
    type->alignment = WM_MAX(type->alignment, own->alignment);
    type->depth = WM_MAX(type->depth, own->depth + 1);
    return check_extent(type->bytes, type->depth);
}

// After the '{'.
static wm_status read_struct(wm_file_reader *self, const wm_value_type **result) {
    wm_value_type *type = NULL;
    wm_member *members = NULL;
    WM_TAKE(&self->source->arena, type, 1);
    WM_TAKE(&self->source->arena, members, MOST_MEMBERS);
    *type = (wm_value_type){"a struct", .form = WM_FORM_STRUCT, .alignment = 1, .members = members};
    do {
        wm_symbol specifiers = {0};
        WM_TRY(wm_read_specifiers(self, &specifiers));
        do {
            wm_symbol member = specifiers;
            WM_TRY(wm_read_declarator(self, true, &member));
            WM_TRY(add_member(type, members, &member));
        } while (wm_take_if(self, ","));
        WM_TRY(wm_expect(self, ";"));
    } while (!wm_take_if(self, "}"));
    type->bytes += (type->alignment - type->bytes % type->alignment) % type->alignment;
    WM_TRY(wm_make_name(self, "struct", &type->code));
    wm_text_print(&self->head, "typedef struct { ");
    for (int index = 0; index < type->length; index++) {
        wm_print_declarator(&self->head, members[index].type, "member_", members[index].name->text);
        wm_text_print(&self->head, "; ");
    }
    wm_text_print(&self->head, "} %s;\n", type->code);
    *result = type;
    return WM_OK;
}

// After the '{'.
static wm_status read_enumerators(wm_file_reader *self) {
    int64_t number = 0;
    do {
        const wm_token *name = NULL;
        WM_TRY(wm_expect_name(self, &name));
        if (wm_take_if(self, "="))
            WM_TRY(wm_read_whole_constant(self, "the value in an 'enum'", &number));
        if (number < INT32_MIN || number > INT32_MAX)
            return wm_refuse("'%s' does not fit an int", name->word->text);
        WM_TRY(wm_declare(self, &(wm_symbol){name->word, NULL, &wm_int_type, name, .is_const = true,
                                             .is_known = true, .number = number++}));
    } while (wm_take_if(self, ",") && !wm_token_is(self->next, "}"));
    return wm_expect(self, "}");
}

static wm_status read_tagged(wm_file_reader *self, const wm_value_type **type) {
    const bool is_struct = wm_token_is(wm_take(self), "struct");
    const wm_token *tag = NULL;
    if (!wm_token_is(self->next, "{"))
        WM_TRY(wm_expect_name(self, &tag));
    if (!wm_take_if(self, "{") && tag)
        return (*type = tag->word->tag) ? WM_OK : wm_refuse("'%s' is not defined above", tag->word->text);
    *type = &wm_int_type;
    WM_TRY(wm_descend(self));
    WM_TRY(is_struct ? read_struct(self, type) : read_enumerators(self));
    self->depth--;
    if (tag)
        tag->word->tag = *type;
    return WM_OK;
}

static void read_qualifiers(wm_file_reader *self, wm_symbol *symbol) {
    while (wm_token_is_any(self->next, qualifiers)) {
        const wm_token *word = wm_take(self);
        symbol->is_type |= wm_token_is(word, "typedef");
        symbol->is_table |= wm_token_is_any(word, "constant __constant");
        symbol->is_const |= symbol->is_table || wm_token_is(word, "const");
        symbol->is_static |= wm_token_is(word, "static");
    }
}

wm_status wm_read_specifiers(wm_file_reader *self, wm_symbol *symbol) {
    read_qualifiers(self, symbol);
    if (wm_token_is_any(self->next, "struct enum")) {
        WM_TRY(read_tagged(self, &symbol->type));
    } else if (wm_token_is_any(self->next, "signed unsigned char short int long")) {
        const bool is_signed = !wm_take_if(self, "unsigned");
        wm_take_if(self, "signed");
        const int bytes =
            wm_token_is_any(self->next, "char short long") ? find_type(self, wm_take(self))->bytes : 4;
        wm_take_if(self, "int");
        symbol->type = wm_whole_type(bytes, is_signed);
    } else if ((symbol->type = find_type(self, self->next))) {
        wm_take(self);
    } else {
        return wm_refuse_next(self, "a type");
    }
    read_qualifiers(self, symbol);
    return WM_OK;
}

static wm_status add_storage(wm_file_reader *self, const wm_symbol *symbol, const wm_value *value) {
    const int bytes = symbol->type->bytes;
    if (bytes == 0)
        return wm_refuse("'%s' needs a size", symbol->word->text);
    if (self->routine)
        return wm_add_cost(
            self, (wm_cost){1 + bytes / 4, 1, symbol->type->depth > 0 ? bytes : 0, .can_fault = false});
    if (!value->is_constant)
        return wm_refuse("'%s' needs a value that is made of constants", symbol->word->text);
    self->translator->context->table_bytes += (size_t)bytes;
    return self->translator->context->table_bytes <= WM_MOST_TABLE_BYTES
               ? WM_OK
               : wm_refuse("the constants of a case's calcs may take at most %d KiB",
                           WM_MOST_TABLE_BYTES >> 10);
}

// The name becomes visible after its initialiser, which therefore cannot read it.
static wm_status read_variable(wm_file_reader *self, wm_symbol *symbol, wm_relation *relation) {
    if (!symbol->is_const && (!self->routine || symbol->is_static))
        return wm_refuse("'%s' would outlast a block, so it must be 'constant'", symbol->word->text);
    symbol->is_table = !self->routine;
    wm_value value = {.start = self->code.length};
    if (wm_take_if(self, "="))
        WM_TRY(wm_read_initialiser(self, &symbol->type, &value));
    else
        wm_print_zero(&self->code, symbol->type);
    WM_TRY(add_storage(self, symbol, &value));
    symbol->is_known = symbol->is_const && value.is_known;
    symbol->number = value.number;
    // NVIDIA's compiler does not let one constant's value name another. Chains must not double without end.
    const char *code = wm_text_string(&self->code) + value.start;
    if (symbol->is_table && wm_is_number(symbol->type) && strlen(code) <= LONGEST_DEFINITION &&
        !strchr(code, '#'))
        WM_TRY_MEMORY(symbol->definition = wm_arena_print(&self->source->arena, "%s", code));
    WM_TRY(wm_declare(self, symbol));
    if (value.is_known && symbol->type == &wm_int_type)
        *relation = (wm_relation){self->symbols, "=", value.number};
    WM_SCOPED(wm_text_free) wm_text head = {0};
    wm_text_print(&head, "%s", symbol->is_table ? "__constant " : symbol->is_const ? "const " : "");
    wm_print_declarator(&head, symbol->type, "", self->symbols->code);
    wm_text_print(&head, " = ");
    wm_wrap_code(self, &value, self->code.length, wm_text_string(&head), "; ");
    return wm_text_status(&head);
}

wm_status wm_read_variables(wm_file_reader *self, const wm_symbol *specifiers, wm_relation *last) {
    if (wm_take_if(self, ";"))
        return WM_OK;
    do {
        wm_symbol symbol = *specifiers;
        *last = (wm_relation){0};
        WM_TRY(wm_read_declarator(self, true, &symbol));
        WM_TRY(symbol.is_type ? wm_declare(self, &symbol) : read_variable(self, &symbol, last));
    } while (wm_take_if(self, ","));
    return wm_expect(self, ";");
}
