// A body's `wave_maker`, and the `damping_zones`.
#include "engine/util/words.h"
#include "io/case/geometry/shape.h"
#include "io/case/sph/bodies.h"

static const wm_key maker_keys[] = {
    {"type", "piston or flap; piston", WM_OPTIONAL},
    {"height",
     "from trough to crest; of a sea, the significant height; of a solitary or focused wave, the crest over "
     "the still level",
     WM_REQUIRED},
    {"period", "of the waves, or of a spectrum's peak; needed unless the wave is solitary", WM_OPTIONAL},
    {"direction", "the way that the waves run; +x", WM_OPTIONAL},
    {"order", "of the theory for regular waves, 1 or 2; 2", WM_OPTIONAL},
    {"spectrum", "regular, jonswap, focused or solitary; regular", WM_OPTIONAL},
    {"focus", "where and when the crests of a focused wave meet: {position, time, phase}", WM_OPTIONAL},
    {"peak_enhancement", "the factor gamma of the spectrum, from 1 to 20; 3.3", WM_OPTIONAL},
    {"seed", "a whole number that picks the phases of the spectrum; 0", WM_OPTIONAL},
    {"ramp", "the time over which the waves grow; one period", WM_OPTIONAL},
    {"hinge", "the height coordinate of a flap's hinge; the bed", WM_OPTIONAL},
    {"absorption", "whether the paddle also absorbs the waves that come back; false", WM_OPTIONAL},
    {0}};

static const wm_key paddles[] = {
    {"piston", "slides along the bed", WM_OPTIONAL}, {"flap", "turns about a hinge", WM_OPTIONAL}, {0}};

enum { REGULAR, JONSWAP, FOCUSED, SOLITARY };
static const wm_key spectra[] = {
    {"regular", "one height and period", WM_OPTIONAL},
    {"jonswap", "an irregular sea with the JONSWAP spectrum", WM_OPTIONAL},
    {"focused", "one group with that spectrum, whose crests meet at the focus", WM_OPTIONAL},
    {"solitary", "one crest of permanent form", WM_OPTIONAL},
    {0}};

static const wm_key focus_keys[] = {
    {"position", "the coordinate along the waves' direction", WM_REQUIRED},
    {"time", "at which the crests meet; as soon as the short waves can be there", WM_OPTIONAL},
    {"phase", "0 for a crest and 180 deg for a trough; 0", WM_OPTIONAL},
    {0}};

static const wm_key zone_keys[] = {
    {"box", "{min, max} or {center, size}", WM_REQUIRED},
    {"direction", "the way in which the damping grows; towards the side that the box touches", WM_OPTIONAL},
    {"strength", "the rate at which velocity decays at the far end; from the zone's length", WM_OPTIONAL},
    {0}};

static const wm_key headings[] = {{"+x", "along x", WM_OPTIONAL},
                                  {"-x", "against x", WM_OPTIONAL},
                                  {"+y", "along y", WM_OPTIONAL},
                                  {"-y", "against y", WM_OPTIONAL},
                                  {"+z", "along z", WM_OPTIONAL},
                                  {"-z", "against z", WM_OPTIONAL},
                                  {0}};

// Along one of the first `axes` axes.
static wm_status read_heading(const wm_node *node, int axes, wm_heading *heading) {
    int row = 0;
    WM_TRY(wm_read_word(node, headings, &row));
    *heading = (wm_heading){row / 2, row % 2 ? -1 : 1};
    if (node && heading->axis >= axes)
        return wm_refuse_at(node->where, "here '%s' must lie along %s", node->key,
                            axes == 1 ? "x" : "x or y");
    return WM_OK;
}

static wm_status refuse_unless(const wm_node *map, const char *key, bool allowed, const char *need) {
    const wm_node *node = wm_node_find(map, key);
    return node && !allowed ? wm_refuse_at(node->key_where, "'%s' needs '%s'", key, need) : WM_OK;
}

static wm_status read_focus(wm_reader *reader, const wm_node *node, wm_wave_maker *maker) {
    const wm_node *focus = wm_node_find(node, "focus");
    WM_TRY(refuse_unless(node, "focus", maker->is_focused, "spectrum: focused"));
    if (!focus)
        return maker->is_focused
                   ? wm_refuse_at(node->key_where, "a focused wave needs a 'focus', as in {position: 4 m}")
                   : WM_OK;
    WM_TRY(wm_read_keys(focus, focus_keys, NULL));
    const wm_node *position = wm_node_find(focus, "position");
    maker->focus = (wm_setting){.given = true, .where = position->where};
    WM_TRY(wm_read_coordinate(reader, position, maker->direction.axis, &maker->focus.value));
    WM_TRY(wm_read_setting(reader, focus, "time", WM_TIME, WM_POSITIVE, &maker->focus_time));
    return wm_read_number(reader, wm_node_find(focus, "phase"), WM_ANGLE, WM_ANY_VALUE, &maker->focus_phase);
}

// Its height and the depth fix all else.
static wm_status check_solitary(const wm_node *node, const wm_wave_maker *maker) {
    static const char *const others[] = {"period", "order", "ramp"};
    for (size_t index = 0; index < WM_COUNT(others); index++) {
        const wm_node *other = wm_node_find(node, others[index]);
        if (other)
            return wm_refuse_at(other->key_where,
                                "a solitary wave has no '%s'; its height and the depth give its form",
                                other->key);
    }
    if (maker->is_flap || maker->absorbs)
        return wm_refuse_at(wm_node_find(node, maker->is_flap ? "type" : "absorption")->where,
                            "a solitary wave needs a piston without 'absorption'");
    return WM_OK;
}

static wm_status read_sea(wm_reader *reader, const wm_node *node, wm_wave_maker *maker) {
    int spectrum = 0;
    WM_TRY(wm_read_word(wm_node_find(node, "spectrum"), spectra, &spectrum));
    maker->is_irregular = spectrum == JONSWAP;
    maker->is_focused = spectrum == FOCUSED;
    maker->is_solitary = spectrum == SOLITARY;
    WM_TRY(wm_read_number(reader, wm_node_find(node, "height"), WM_LENGTH,
                          maker->is_solitary ? WM_POSITIVE : WM_AT_LEAST(0), &maker->height));
    if (!maker->is_solitary && !wm_node_find(node, "period"))
        return wm_refuse_at(node->key_where, "'%s' needs the key 'period'", node->key);
    WM_TRY(wm_read_setting(reader, node, "period", WM_TIME, WM_POSITIVE, &maker->period));
    int64_t order = spectrum ? 1 : 2, seed = 0;
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "order"), 1, 2, &order));
    maker->is_second_order = order == 2;
    if (spectrum && order == 2 && !maker->is_solitary)
        return wm_refuse_at(wm_node_find(node, "order")->where,
                            "irregular waves are made to first order only");
    WM_TRY(refuse_unless(node, "seed", maker->is_irregular, "spectrum: jonswap"));
    WM_TRY(refuse_unless(node, "peak_enhancement", maker->is_irregular || maker->is_focused,
                         "spectrum: jonswap"));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "seed"), 0, INT64_MAX, &seed));
    maker->seed = (uint64_t)seed;
    maker->peak_enhancement = 3.3;
    return wm_read_number(reader, wm_node_find(node, "peak_enhancement"), WM_PURE_NUMBER, WM_FROM_TO(1, 20),
                          &maker->peak_enhancement);
}

wm_status wm_read_wave_maker(wm_reader *reader, const wm_node *node, const wm_wave_maker **maker) {
    if (!node)
        return WM_OK;
    WM_TRY(wm_read_keys(node, maker_keys, NULL));
    wm_wave_maker *read = NULL;
    WM_TAKE(reader->arena, read, 1);
    *maker = read;
    read->where = node->key_where;
    const wm_node *type = wm_node_find(node, "type");
    for (const wm_key *spectrum = spectra; type && spectrum->name; spectrum++)
        if (type->kind == WM_NODE_TEXT && wm_same_word(type->text, spectrum->name))
            return wm_refuse_at(type->where, "'type' is piston or flap; write 'spectrum: %s'",
                                spectrum->name);
    int paddle = 0;
    WM_TRY(wm_read_word(type, paddles, &paddle));
    WM_TRY(read_sea(reader, node, read));
    read->is_flap = paddle;
    WM_TRY(refuse_unless(node, "hinge", paddle, "type: flap"));
    WM_TRY(wm_read_setting(reader, node, "hinge", WM_LENGTH, WM_ANY_VALUE, &read->hinge));
    read->ramp = read->period.value;
    WM_TRY(wm_read_number(reader, wm_node_find(node, "ramp"), WM_TIME, WM_AT_LEAST(0), &read->ramp));
    WM_TRY(wm_read_flag(wm_node_find(node, "absorption"), &read->absorbs));
    WM_TRY(
        read_heading(wm_node_find(node, "direction"), reader->description->dimensions - 1, &read->direction));
    WM_TRY(read_focus(reader, node, read));
    return read->is_solitary ? check_solitary(node, read) : WM_OK;
}

// The one horizontal axis on which the box touches exactly one side of the domain.
static wm_status infer_direction(const wm_case *description, wm_damping_zone *zone) {
    int found = 0;
    for (int axis = 0; axis + 1 < description->dimensions; axis++) {
        const double slack = 1e-9 * (description->domain_max[axis] - description->domain_min[axis]);
        const bool low = zone->min[axis] <= description->domain_min[axis] + slack,
                   high = zone->max[axis] >= description->domain_max[axis] - slack;
        if (low != high) {
            zone->direction = (wm_heading){axis, high ? 1 : -1};
            found++;
        }
    }
    if (found != 1)
        return wm_refuse_at(zone->where, "'%s' needs a 'direction' in which its damping grows, such as +x",
                            zone->name);
    return WM_OK;
}

static wm_status read_zone(wm_reader *reader, const wm_node *node, wm_damping_zone *zone) {
    const wm_case *description = reader->description;
    *zone = (wm_damping_zone){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, zone_keys, NULL));
    WM_TRY(wm_read_box(reader, wm_node_find(node, "box"), zone->min, zone->max));
    for (int axis = 0; axis < description->dimensions; axis++)
        if (zone->min[axis] >= description->domain_max[axis] ||
            zone->max[axis] <= description->domain_min[axis])
            return wm_refuse_at(zone->where, "'%s' lies outside the domain", zone->name);
    WM_TRY(wm_read_setting(reader, node, "strength", WM_FREQUENCY, WM_POSITIVE, &zone->strength));
    const wm_node *direction = wm_node_find(node, "direction");
    return direction ? read_heading(direction, description->dimensions, &zone->direction)
                     : infer_direction(description, zone);
}

wm_status wm_read_damping_zones(wm_reader *reader, const wm_node *node, wm_sph_case *sph) {
    const wm_node *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &sph->damping_zone_count));
    wm_damping_zone *zones = NULL;
    WM_TAKE(reader->arena, zones, sph->damping_zone_count);
    sph->damping_zones = zones;
    for (size_t index = 0; index < sph->damping_zone_count; index++)
        WM_TRY(read_zone(reader, &entries[index], &zones[index]));
    return WM_OK;
}
