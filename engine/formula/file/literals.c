// Numbers, and OpenCL's names for some.
#include "engine/formula/file/reader.h"

#include <errno.h>
#include <stdlib.h>

const wm_value_type *wm_built_in_constant(const wm_token *name) {
    if (wm_token_is_any(name, "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI "
                              "M_SQRT2 M_SQRT1_2 DBL_MAX DBL_MIN DBL_EPSILON HUGE_VAL"))
        return &wm_double_type;
    if (wm_token_is_any(name,
                        "M_E_F M_LOG2E_F M_LOG10E_F M_LN2_F M_LN10_F M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F "
                        "M_2_PI_F M_2_SQRTPI_F M_SQRT2_F M_SQRT1_2_F FLT_MAX FLT_MIN FLT_EPSILON MAXFLOAT "
                        "HUGE_VALF INFINITY NAN"))
        return &wm_float_type;
    return NULL;
}

// Gives what follows a floating-point number, or NULL if the text starts with none.
static const char *skip_fraction(const char *at) {
    static const char decimal[] = "0123456789";
    const bool is_hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const char *digits = is_hexadecimal ? "0123456789abcdefABCDEF" : decimal;
    at += is_hexadecimal ? 2 : 0;
    const size_t whole = strspn(at, digits);
    const bool has_point = at[whole] == '.';
    const size_t part = has_point ? strspn(at + whole + 1, digits) : 0;
    at += whole + has_point + part;
    if (whole + part == 0)
        return NULL;
    if (!*at || !strchr(is_hexadecimal ? "pP" : "eE", *at))
        return has_point && !is_hexadecimal ? at : NULL;
    at += 1 + (at[1] == '+' || at[1] == '-');
    return wm_is_digit(*at) ? at + strspn(at, decimal) : NULL;
}

static wm_status read_whole(wm_file_reader *self, const char *text, wm_value *value) {
    char *suffix = NULL;
    errno = 0;
    const uint64_t bits = strtoull(text, &suffix, 0);
    const bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lL");
    if (strlen(suffix) != (size_t)is_unsigned + is_long)
        return wm_refuse("'%s' is not a number", text);
    if (errno == ERANGE)
        return wm_refuse("%s is too large for a whole number", text);
    // As in C, a decimal number stays signed if it can.
    const bool fits_int = !is_long && bits <= (is_unsigned || *text == '0' ? UINT32_MAX : INT32_MAX);
    const bool is_signed = !is_unsigned && bits <= (fits_int ? INT32_MAX : INT64_MAX);
    wm_make_known(self, value, wm_whole_type(fits_int ? 4 : 8, is_signed), bits);
    return WM_OK;
}

wm_status wm_read_literal(wm_file_reader *self, wm_value *value) {
    const char *text = wm_take(self)->word->text, *suffix = skip_fraction(text);
    if (!suffix)
        return read_whole(self, text, value);
    if (*suffix && !wm_same_word(suffix, "f"))
        return wm_refuse("'%s' is not a number", text);
    // Otherwise 0.5 would be a double.
    wm_text_print(&self->code, *suffix ? "%s" : "REAL(%s)", text);
    value->type = *suffix || !self->real ? &wm_float_type : self->real;
    value->is_constant = true;
    return WM_OK;
}
