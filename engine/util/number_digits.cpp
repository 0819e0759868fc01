#include "engine/util/number_digits.h"

#if __cplusplus >= 201703L
#include <charconv>
#endif

bool wm_number_digits(double value, char *text, size_t size) {
#ifdef __cpp_lib_to_chars
    for (int digits = 15; digits <= 17; digits++) {
        const std::to_chars_result written =
            std::to_chars(text, text + size - 1, value, std::chars_format::general, digits);
        double again = 0;
        if (written.ec != std::errc())
            return false;
        *written.ptr = '\0';
        if (digits == 17)
            break;
        // Some libraries call the smallest numbers out of range.
        if (std::from_chars(text, written.ptr, again).ec != std::errc())
            return false;
        if (again == value)
            break;
    }
    return true;
#else
    (void)value, (void)text, (void)size;
    return false;
#endif
}
