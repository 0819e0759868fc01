#include "app/post/arguments.h"

#include "engine/expression/parse.h"
#include "engine/util/scoped.h"

#include <math.h>
#include <string.h>

const wm_option wm_time_option = {0, "--time", NULL, "T",
                                  "the snapshot nearest to T, those in FROM:TO, or all"};
const wm_option wm_field_option = {0, "--field", NULL, "F...",
                                   "a field, an expression or NAME=EXPRESSION; by default all"};
const wm_option wm_where_option = {0, "--where", NULL, "CONDITION", "take only the points where this holds"};
const wm_option wm_probe_option = {0, "--probe", NULL, "NAME", "a probe, or one column as NAME.COLUMN"};
const wm_option wm_box_option = {0, "--box", NULL, "MIN:MAX", "a part of the domain, such as 0,0:2m,50cm"};
const wm_option wm_slice_option = {0, "--slice", NULL, "PLANE",
                                   "cut a 3-D domain at y=0.5m, or across y in the middle"};
const wm_option wm_view_option = {0, "--view", NULL, "A,E",
                                  "the viewer's azimuth and elevation in 3-D, in degrees"};
const wm_option wm_width_option = {0, "--width", NULL, "N", "the picture's greatest width in pixels"};

wm_status wm_argument_excludes(const wm_invocation *invocation, const wm_option *option,
                               const wm_option *const *others) {
    for (; wm_argument(invocation, option) && *others; others++)
        if (wm_argument(invocation, *others))
            return wm_refuse("%s does not go with %s", (*others)->name, option->name);
    return WM_OK;
}

// The length of the text before the first separator that is outside parentheses.
static size_t part_length(const char *text, char separator) {
    size_t length = 0;
    for (int open = 0; text[length] && (text[length] != separator || open > 0); length++)
        open += (text[length] == '(') - (text[length] == ')');
    return length;
}

static wm_status evaluate(const char *text, wm_dimension dimension, double *value) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_term term = {0};
    WM_TRY(wm_expression_parse(&(wm_scope){.arena = &arena, .dimensions = 3}, text, &term));
    if (!wm_term_fits(&term, dimension))
        return wm_refuse("'%s' is not %s", text, wm_dimension_describe(dimension).characters);
    *value = wm_expression_value(term.expression, NULL, 0);
    return fabs(*value) < 1e100 && !wm_expression_variables(term.expression)
               ? WM_OK
               : wm_refuse("'%s' is not a finite number", text);
}

static wm_status parse_number(const wm_option *option, const char *text, size_t length,
                              wm_dimension dimension, double *value) {
    WM_TRY_CONTEXT(evaluate(wm_path_print("%.*s", (int)length, text).text, dimension, value), "in %s",
                   option->name);
    return WM_OK;
}

wm_status wm_parse_numbers(const wm_option *option, const char *text, char separator, wm_dimension dimension,
                           int count, double *values) {
    const char *part = text;
    for (int index = 0; index < count; index++) {
        const size_t length = part_length(part, separator);
        if ((part[length] == '\0') != (index == count - 1))
            return count == 1 ? wm_refuse("%s needs one value here, not '%s'", option->name, text)
                              : wm_refuse("%s needs %d values with '%c' between them here, not '%s'",
                                          option->name, count, separator, text);
        WM_TRY(parse_number(option, part, length, dimension, &values[index]));
        part += length + 1;
    }
    return WM_OK;
}

wm_status wm_argument_whole(const wm_invocation *invocation, const wm_option *option, int least, int most,
                            int *value) {
    const char *text = wm_argument(invocation, option);
    double number = 0;
    if (!text)
        return WM_OK;
    WM_TRY(wm_parse_numbers(option, text, ',', WM_PURE_NUMBER, 1, &number));
    if (number < least || number > most || number != floor(number))
        return wm_refuse("%s needs a whole number from %d to %d, not '%s'", option->name, least, most, text);
    *value = (int)number;
    return WM_OK;
}

wm_status wm_parse_span(const wm_option *option, const char *text, wm_dimension dimension, double span[2]) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return wm_refuse("%s needs two ends with ':' between them, not '%s'", option->name, text);
    if (colon > text)
        WM_TRY(parse_number(option, text, (size_t)(colon - text), dimension, &span[0]));
    if (colon[1])
        WM_TRY(parse_number(option, colon + 1, strlen(colon + 1), dimension, &span[1]));
    return span[0] < span[1] ? WM_OK
                             : wm_refuse("%s needs the lower end first, not '%s'", option->name, text);
}

wm_status wm_parse_two_points(const wm_option *option, const char *text, int dimensions, double first[3],
                              double second[3]) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return wm_refuse("%s needs two points with ':' between them, not '%s'", option->name, text);
    WM_TRY(wm_parse_numbers(option, wm_path_print("%.*s", (int)(colon - text), text).text, ',', WM_LENGTH,
                            dimensions, first));
    return wm_parse_numbers(option, colon + 1, ',', WM_LENGTH, dimensions, second);
}

wm_status wm_parse_plane(const wm_option *option, const char *text, int *axis, bool *has_place,
                         double *place) {
    const char *rest = text + 1 + strspn(text + 1, " ");
    if (text[0] < 'x' || text[0] > 'z' || (*rest != '\0' && *rest != '='))
        return wm_refuse("%s needs an axis and a place, such as y=0.5m, not '%s'", option->name, text);
    *axis = text[0] - 'x';
    *has_place = *rest == '=';
    return *has_place ? wm_parse_numbers(option, rest + 1, ',', WM_LENGTH, 1, place) : WM_OK;
}

wm_status wm_argument_view(const wm_invocation *invocation, int dimensions, wm_view *view) {
    const char *box = wm_argument(invocation, &wm_box_option),
               *slice = wm_argument(invocation, &wm_slice_option),
               *angles = wm_argument(invocation, &wm_view_option);
    *view = (wm_view){.has_box = box, .has_slice = slice, .has_angles = angles};
    WM_TRY(wm_argument_excludes(invocation, &wm_slice_option, (const wm_option *[]){&wm_view_option, NULL}));
    WM_TRY(wm_argument_whole(invocation, &wm_width_option, 320, 8000, &view->width));
    if (box)
        WM_TRY(wm_parse_two_points(&wm_box_option, box, dimensions, view->min, view->max));
    if (slice)
        WM_TRY(wm_parse_plane(&wm_slice_option, slice, &view->slice_axis, &view->has_slice_place,
                              &view->slice_place));
    if (!angles)
        return WM_OK;
    double degrees[2] = {0};
    WM_TRY(wm_parse_numbers(&wm_view_option, angles, ',', WM_PURE_NUMBER, 2, degrees));
    view->azimuth = degrees[0] * WM_PI / 180;
    view->elevation = degrees[1] * WM_PI / 180;
    return fabs(degrees[1]) <= 90 ? WM_OK : wm_refuse("--view needs an elevation from -90 to 90 degrees");
}
