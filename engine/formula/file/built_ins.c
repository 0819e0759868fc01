// The functions of OpenCL C that a calc may call. None touches memory or tells of the device. Their arguments
// are converted here, so that the compiler picks the very overload whose type is assumed.
#include "engine/formula/file/reader.h"

#include <stdio.h>

enum { PART_SIZE = 160 };

typedef enum result_rule { SAME, COMPONENT, TRUTH, WHOLE, UNSIGNED } result_rule;

// An argument is f: a real number or a vector, n: the same or a whole number, w: a whole number, i: an int of
// its own, m: a truth for each component.
static const struct built_in {
    const char *arguments;
    result_rule result;
    const char *names;
} built_ins[] = {
    {"f", SAME,
     "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp "
     "exp10 exp2 "
     "expm1 fabs floor lgamma log log10 log1p log2 logb normalize fast_normalize radians rint round rsqrt "
     "sign sin sinh "
     "sinpi sqrt tan tanh tanpi tgamma trunc native_cos native_exp native_exp10 native_exp2 native_log "
     "native_log10 "
     "native_log2 native_recip native_rsqrt native_sin native_sqrt native_tan half_cos half_exp half_exp10 "
     "half_exp2 "
     "half_log half_log10 half_log2 half_recip half_rsqrt half_sin half_sqrt half_tan"},
    {"ff", SAME,
     "atan2 atan2pi copysign cross fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step "
     "native_divide native_powr half_divide half_powr"},
    {"fff", SAME, "fma mad mix smoothstep"},
    {"fi", SAME, "ldexp pown rootn"},
    {"f", COMPONENT, "length fast_length"},
    {"ff", COMPONENT, "dot distance fast_distance"},
    {"f", TRUTH, "isfinite isinf isnan isnormal signbit"},
    {"ff", TRUTH,
     "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered"},
    {"nn", SAME, "min max"},
    {"nnn", SAME, "clamp"},
    {"nnm", SAME, "select"},
    {"m", WHOLE, "any all"},
    {"w", UNSIGNED, "abs"},
    {"w", SAME, "popcount"},
    {"ww", SAME, "mul_hi rotate"}};

// As in convert_int_rte, convert_float2 and as_uint. Leaves the type NULL for any other name.
static wm_status call_conversion(wm_file_reader *self, const char *name, wm_value *operand, wm_value *value) {
    static const char *const roundings[][2] = {
        {"", "("}, {"_rtz", "("}, {"_rte", "rint("}, {"_rtp", "ceil("}, {"_rtn", "floor("}};
    const bool keeps_bits = strncmp(name, "as_", 3) == 0;
    if (!keeps_bits && strncmp(name, "convert_", 8) != 0)
        return WM_OK;
    char text[PART_SIZE];
    const char *start = strchr(name, '_') + 1, *suffix = start + strcspn(start, "_");
    snprintf(text, sizeof text, "%.*s", (int)(suffix - start), start);
    const wm_value_type *type = wm_type_named(text), *from = operand->type;
    if (!type || type == &wm_bool_type || type->form > WM_FORM_VECTOR || from->form > WM_FORM_VECTOR ||
        from == &wm_bool_type || from->length != type->length)
        return WM_OK;
    if (!keeps_bits && from->form == WM_FORM_FLOAT && type->form == WM_FORM_WHOLE) {
        suffix += type->bytes >= 4 && strncmp(suffix, "_sat", 4) == 0 ? 4 : 0;
        for (size_t index = 0; index < WM_COUNT(roundings); index++)
            if (strcmp(suffix, roundings[index][0]) == 0) {
                wm_wrap_code(self, operand, self->code.length, roundings[index][1], ")");
                return wm_convert(self, operand, self->code.length, value->type = type);
            }
    } else if (!*suffix && (!keeps_bits || (wm_is_number(type) && from->bytes == type->bytes))) {
        snprintf(text, sizeof text, "%s((%s)(", name, from->code);
        wm_wrap_code(self, operand, self->code.length, text, "))");
        value->type = type;
    }
    return WM_OK;
}

// The type that all arguments but an `i` or an `m` take.
static wm_status find_common_type(const wm_file_reader *self, const char *kinds, const wm_value *arguments,
                                  const wm_value_type **type) {
    *type = *kinds == 'm' ? &wm_mask_type : arguments->type;
    for (int index = 0; kinds[index] && !strchr("im", kinds[index]); index++) {
        const wm_value_type *given = arguments[index].type;
        const bool stays_narrow = given == *type && given->form == WM_FORM_WHOLE && given != &wm_bool_type;
        if (!(*type = stays_narrow ? given : wm_common_type(*type, given)) ||
            (kinds[index] == 'w' && given->form != WM_FORM_WHOLE))
            return wm_refuse(
                "argument %d cannot be %s%s", index + 1, given->name,
                given->form == WM_FORM_FLOAT ? "; it must be a whole number, and reals have fabs()" : "");
    }
    if (*kinds == 'f' && (*type)->form == WM_FORM_WHOLE)
        *type = self->real;
    return WM_OK;
}

static wm_status pass(wm_file_reader *self, char kind, const wm_value_type *common, wm_value *argument,
                      size_t end) {
    if (kind != 'm')
        return wm_convert(self, argument, end, kind == 'i' ? &wm_int_type : common);
    if (argument->type == &wm_mask_type)
        return common->form >= WM_FORM_VECTOR
                   ? WM_OK
                   : wm_refuse("a comparison of vectors cannot choose between numbers");
    if (common == &wm_mask_type)
        return wm_refuse("it takes a comparison of vectors");
    WM_TRY(wm_check_truth(argument));
    return wm_convert(self, argument, end,
                      wm_whole_type(common->element ? common->element->bytes : common->bytes, true));
}

static wm_status call_listed(wm_file_reader *self, const wm_token *name, const struct built_in *function,
                             wm_value *arguments, int count, wm_value *value) {
    const int expected = (int)strlen(function->arguments);
    if (count != expected)
        return wm_refuse("it takes %d argument%s", expected, expected == 1 ? "" : "s");
    const wm_value_type *type = NULL;
    WM_TRY(find_common_type(self, function->arguments, arguments, &type));
    for (int index = count - 1; index >= 0; index--)
        WM_TRY(pass(self, function->arguments[index], type, &arguments[index],
                    wm_argument_end(self, arguments, count, index)));
    const bool is_vector = type->form == WM_FORM_VECTOR;
    const wm_value_type *const results[] = {type, is_vector ? type->element : type,
                                            is_vector ? &wm_mask_type : &wm_int_type, &wm_int_type,
                                            wm_whole_type(type->bytes, false)};
    value->type = results[function->result];
    char before[PART_SIZE];
    // A library's abs() may overflow at the lowest number.
    if (function->result == UNSIGNED)
        snprintf(before, sizeof before, type->is_signed ? "(%s)calc_size(" : "(%s)(", value->type->code);
    else
        snprintf(before, sizeof before, "%s(", name->word->text);
    wm_wrap_code(self, value, self->code.length, before, ")");
    return WM_OK;
}

wm_status wm_call_built_in(wm_file_reader *self, const wm_token *name, wm_value *arguments, int count,
                           wm_value *value) {
    WM_TRY(wm_combine(self, arguments, count, value));
    for (const struct built_in *function = built_ins; function < built_ins + WM_COUNT(built_ins); function++)
        if (wm_token_is_any(name, function->names)) {
            WM_TRY_CONTEXT(call_listed(self, name, function, arguments, count, value), "'%s'",
                           name->word->text);
            return WM_OK;
        }
    if (count == 1)
        WM_TRY(call_conversion(self, name->word->text, arguments, value));
    self->source->line = name->line;
    return value->type
               ? WM_OK
               : wm_refuse("'%s' is neither declared above nor a built-in function that a calc may call",
                           name->word->text);
}
