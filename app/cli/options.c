#include "app/cli/options.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const wm_option all_options[] = {
    {WM_OPTION_OUTPUT, "--output", "-o", "DIR",
     "the run's folder, or a gradient's HDF5 file; by default named after the case"},
    {WM_OPTION_SET, "--set", NULL, "NAME=VALUE", "change a parameter or a dotted path; may be repeated"},
    {WM_OPTION_STEPS, "--steps", NULL, "N", "stop at step N, counted from the start of the case"},
    {WM_OPTION_END, "--end", NULL, "T", "a new end time, such as 8s"},
    {WM_OPTION_DEVICE, "--device", NULL, "SPEC", "gpu, cpu, or one from `wavemote devices`; may be repeated"},
    {WM_OPTION_WALL_TIME, "--wall-time", NULL, "T",
     "stop with a checkpoint within 4h, 230min or [D-]HH:MM:SS"},
    {WM_OPTION_PROFILE, "--profile", NULL, NULL, "print the time per kernel"},
    {WM_OPTION_RESUME, "--resume", NULL, NULL, "start, continue, or do nothing if the run has finished"},
    {WM_OPTION_OVERWRITE, "--overwrite", NULL, NULL, "replace the results in the folder"},
    {WM_OPTION_TOLERANCE, "--tolerance", NULL, "X", "allow X times the largest magnitude in each dataset"},
};

static bool read_digits(const char **text, double *value) {
    const char *start = *text;
    for (*value = 0; isdigit((unsigned char)**text); ++*text)
        *value = *value * 10 + (**text - '0');
    return *text > start;
}

static bool read_clock_time(const char *text, double *seconds) {
    double days = 0, hours, minutes;
    if (strchr(text, '-') && !(read_digits(&text, &days) && *text++ == '-'))
        return false;
    if (!read_digits(&text, &hours) || *text++ != ':' || !read_digits(&text, &minutes) || *text++ != ':' ||
        !read_digits(&text, seconds) || *text != '\0' || minutes >= 60 || *seconds >= 60)
        return false;
    *seconds += 60 * (minutes + 60 * (hours + 24 * days));
    return true;
}

static bool read_time_with_unit(const char *text, double *seconds) {
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    char *unit;
    const double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    for (size_t index = 0; index < WM_COUNT(units); index++) {
        *seconds = number * units[index].seconds;
        if (strcmp(unit, units[index].name) == 0)
            return true;
    }
    return false;
}

wm_status wm_parse_wall_time(const char *text, double *seconds) {
    if ((read_clock_time(text, seconds) || read_time_with_unit(text, seconds)) && *seconds > 0 &&
        isfinite(*seconds))
        return WM_OK;
    return wm_refuse("--wall-time needs a time such as 4h, 230min, 90s or [D-]HH:MM:SS, not '%s'", text);
}

static bool read_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return *end == '\0' && *value >= 0 && isfinite(*value);
}

static wm_status take_value(unsigned flag, const char *value, wm_options *options) {
    double number;
    switch (flag) {
    case WM_OPTION_OUTPUT:
        options->output = value;
        return WM_OK;
    case WM_OPTION_SET:
        if (value[0] == '=' || !strchr(value, '='))
            return wm_refuse("--set needs NAME=VALUE, such as dp=10mm, not '%s'", value);
        WM_APPEND(&options->overrides, value);
        return WM_OK;
    case WM_OPTION_STEPS:
        if (!read_number(value, &number) || number != floor(number) || number > 0x1p53)
            return wm_refuse("--steps needs a whole number of 0 or more, not '%s'", value);
        options->steps = (int64_t)number;
        return WM_OK;
    case WM_OPTION_END:
        options->end = value;
        return WM_OK;
    case WM_OPTION_DEVICE:
        WM_APPEND(&options->devices, value);
        return WM_OK;
    case WM_OPTION_WALL_TIME:
        return wm_parse_wall_time(value, &options->wall_time);
    default:
        if (!read_number(value, &options->tolerance))
            return wm_refuse("--tolerance needs a number of 0 or more, not '%s'", value);
        return WM_OK;
    }
}

static bool is_named(const wm_option *known, const char *word, size_t length) {
    const char *name = word[1] == '-' ? known->name : known->short_name;
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const wm_option *find_option(unsigned accepted, const wm_option *const *own, const char *word,
                                    size_t length) {
    const wm_option *known;
    for (size_t index = 0; (known = wm_options_at(accepted, own, index)); index++)
        if (is_named(known, word, length))
            break;
    return known;
}

const char *wm_options_find(const wm_options *options, const wm_option *option, size_t repeat) {
    for (size_t index = 0; index < options->own.count; index++)
        if (options->own.items[index].option == option && repeat-- == 0)
            return options->own.items[index].value;
    return NULL;
}

static wm_status take_own(const wm_option *known, const char *value, wm_options *options) {
    if (wm_options_find(options, known, 0) && !(known->value && strstr(known->value, "...")))
        return wm_refuse("%s is given twice", known->name);
    WM_APPEND(&options->own, (wm_given_option){known, value});
    return WM_OK;
}

// Takes the next word too if the option's value is there.
static wm_status take_option(const char *command, unsigned accepted, const wm_option *const *own,
                             const char *word, const char *next, bool *took_next, wm_options *options) {
    const size_t length = strcspn(word, "=");
    const wm_option *known = find_option(accepted, own, word, length);
    if (!known)
        return wm_refuse("'%s' has no option '%.*s'; see 'wavemote %s --help'", command, (int)length, word,
                         command);
    if (options->given & known->flag & ~(unsigned)(WM_OPTION_SET | WM_OPTION_DEVICE))
        return wm_refuse("%.*s is given twice", (int)length, word);
    options->given |= known->flag;
    if (!known->value)
        return word[length]  ? wm_refuse("%s takes no value", known->name)
               : known->flag ? WM_OK
                             : take_own(known, "", options);
    *took_next = !word[length] && next && strncmp(next, "--", 2) != 0;
    const char *value = *took_next ? next : word + length + (word[length] == '=');
    if (!value[0])
        return wm_refuse("%.*s needs a value: %.*s %s", (int)length, word, (int)length, word, known->value);
    return known->flag ? take_value(known->flag, value, options) : take_own(known, value, options);
}

wm_status wm_options_parse(const char *command, unsigned accepted, const wm_option *const *own, int count,
                           char **words, wm_options *options) {
    *options = (wm_options){0};
    bool only_operands = false;
    for (int index = 0; index < count && !options->help; index++) {
        const char *word = words[index];
        bool took_next = false;
        if (only_operands || word[0] != '-' || !word[1])
            WM_APPEND(&options->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            options->help = true;
        else
            WM_TRY(take_option(command, accepted, own, word, index + 1 < count ? words[index + 1] : NULL,
                               &took_next, options));
        index += took_next;
    }
    if ((options->given & WM_OPTION_RESUME) && (options->given & WM_OPTION_OVERWRITE))
        return wm_refuse("give --resume or --overwrite, not both");
    return WM_OK;
}

void wm_options_free(wm_options *options) {
    free(options->operands.items);
    free(options->overrides.items);
    free(options->devices.items);
    free(options->own.items);
    *options = (wm_options){0};
}

const wm_option *wm_options_at(unsigned accepted, const wm_option *const *own, size_t index) {
    for (const wm_option *known = all_options; known < all_options + WM_COUNT(all_options); known++)
        if ((known->flag & accepted) && index-- == 0)
            return known;
    for (; own && *own; own++)
        if (index-- == 0)
            return *own;
    return NULL;
}
