#include "tests/support/pages.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST = 16 };

static const char elements[] =
    " html head meta title style body h1 h2 p span dl dt dd div ul li figure figcaption "
    "img a b code pre table caption thead tbody tr th td footer svg g text path "
    "rect circle image ";
static const char attributes[] =
    " lang charset http-equiv content name class style alt src href download xmlns "
    "viewBox role aria-label font-family font-size fill stroke stroke-width "
    "stroke-linejoin stroke-linecap stroke-dasharray shape-rendering text-anchor "
    "transform preserveAspectRatio d x y cx cy r width height ";
static const char coordinates[] = " viewBox transform d x y cx cy width height style ";

static bool is_among(const char *list, const char *word, size_t length) {
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)WM_MIN(length, 60), word);
    return strstr(list, spaced);
}

static void require_at(bool holds, const char *what, const char *at) {
    if (!holds)
        abandon_test(__FILE__, __LINE__, what, text_of("at: %.80s", at));
}

// Gives what follows the attribute.
static const char *check_attribute(const char *name) {
    const size_t length = strcspn(name, "=");
    require_at(is_among(attributes, name, length) && name[length] && strchr("'\"", name[length + 1]),
               "an unknown attribute", name);
    const char *value = name + length + 2, *end = strchr(value, value[-1]);
    require_at(end && !memchr(value, '<', end - value), "an open attribute", name);
    if (is_among(" src href ", name, length))
        require_at(strncmp(value, "data:image/", 11) == 0 || strncmp(value, "./runs/", 7) == 0, "a link",
                   name);
    if (is_among(coordinates, name, length))
        require_at(!memmem(value, end - value, "nan", 3) && !memmem(value, end - value, "inf", 3),
                   "no number", name);
    return end + 1;
}

const char *check_markup(const char *text) {
    const char *open[DEEPEST];
    size_t depth = 0;
    for (const char *at = strchr(text + (strncmp(text, "<!DOCTYPE", 9) == 0), '<'); at;
         at = strchr(at, '<')) {
        const bool closes = at[1] == '/';
        const char *name = at + 1 + closes;
        const size_t length = strcspn(name, " />");
        require_at(is_among(elements, name, length), "an unknown element", at);
        for (at = name + length; *at == ' ';)
            at = check_attribute(at + 1);
        require_at(at[*at == '/'] == '>' && depth < DEEPEST, "an open tag", at);
        if (closes)
            require_at(depth > 0 && strncmp(open[--depth], name, length) == 0, "a stray end tag", name);
        else if (*at != '/' && !is_among(" meta img ", name, length))
            open[depth++] = name;
    }
    CHECK(depth == 0);
    return text;
}

const char *keep_markup(wm_text *text) {
    REQUIRE_OK(wm_text_status(text));
    const char *copy = text_of("%s", wm_text_string(text));
    wm_text_free(text);
    return check_markup(copy);
}

const char *read_report(const char *folder) {
    return check_markup(read_file(text_of("%s/report.html", folder), NULL));
}

size_t count_parts(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}
