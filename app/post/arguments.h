// The options that the post-processing commands share, and the quantities in them.
#pragma once

#include "app/cli/command.h"
#include "engine/expression/units.h"
#include "io/files/files.h"
#include "io/render/viewport.h"

extern const wm_option wm_time_option, wm_field_option, wm_where_option, wm_probe_option;
extern const wm_option wm_box_option, wm_slice_option, wm_view_option, wm_width_option;

// The option's first text, or NULL.
static inline const char *wm_argument(const wm_invocation *invocation, const wm_option *option) {
    return wm_options_find(&invocation->options, option, 0);
}

// Refuses if one of the others, which end with a NULL, is given together with `option`.
wm_status wm_argument_excludes(const wm_invocation *invocation, const wm_option *option,
                               const wm_option *const *others);

// Each number may be an expression with units. These take `count` of them, between `separator`s.
wm_status wm_parse_numbers(const wm_option *option, const char *text, char separator, wm_dimension dimension,
                           int count, double *values);
// Leaves `*value` as it is if the option is absent.
wm_status wm_argument_whole(const wm_invocation *invocation, const wm_option *option, int least, int most,
                            int *value);
// "LOW:HIGH", where an end that is left out stays as it is.
wm_status wm_parse_span(const wm_option *option, const char *text, wm_dimension dimension, double span[2]);
// "X,Y,Z:X,Y,Z".
wm_status wm_parse_two_points(const wm_option *option, const char *text, int dimensions, double first[3],
                              double second[3]);
// "y=0.5m", or "y" alone.
wm_status wm_parse_plane(const wm_option *option, const char *text, int *axis, bool *has_place,
                         double *place);

// Reads --box, --slice, --view and --width.
wm_status wm_argument_view(const wm_invocation *invocation, int dimensions, wm_view *view);
