#include "io/formats/number_text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

void wm_print_number(FILE *stream, double value) {
    char text[32] = "nan";
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG && !isnan(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(text, NULL) == value)
            break;
    }
    fputs(text, stream);
}
