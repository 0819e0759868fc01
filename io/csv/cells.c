#include "io/csv/cells.h"

#include "engine/util/number_text.h"

#include <stdbool.h>
#include <string.h>

void wm_csv_print_number(FILE *stream, double value) {
    fputs(wm_number_format(value).characters, stream);
}

// A spreadsheet takes a cell that starts with one of these signs for a formula, unless an apostrophe leads.
void wm_csv_print_text(FILE *stream, const char *text) {
    const char first = text[strspn(text, " ")];
    const bool is_formula = first && strchr("=+-@\t\r", first);
    const bool needs_quotes = is_formula || strpbrk(text, ",;\"\t\r\n");
    fprintf(stream, "%s%s", needs_quotes ? "\"" : "", is_formula ? "'" : "");
    for (; *text; text++)
        fprintf(stream, "%s%c", *text == '"' ? "\"" : "", *text);
    fputs(needs_quotes ? "\"" : "", stream);
}
