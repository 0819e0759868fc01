#include "engine/core/schedule.h"

#include <string.h>

// A calc's declarations as masks.
typedef struct footprint {
    wm_property_mask reads, writes, leaves, neighbour_reads[WM_MAX_SETS];
} footprint;

static wm_status parse_names(const wm_property_table *table, const char *names, wm_property_mask *mask) {
    *mask = 0;
    while (names && *(names += strspn(names, " "))) {
        const size_t length = strcspn(names, " ");
        const bool optional = names[length - 1] == '?';
        const int index = wm_property_find(table, names, length - optional);
        if (index < 0 && !optional)
            return wm_fail("'%s' has no property '%.*s'", table->name, (int)length, names);
        *mask |= index < 0 ? 0 : wm_property_bit(index);
        names += length;
    }
    return WM_OK;
}

static wm_status measure(const wm_schedule *schedule, const wm_calc *calc, footprint *print) {
    const wm_property_table *own = &schedule->tables[calc->set];
    *print = (footprint){0};
    WM_TRY(parse_names(own, calc->reads, &print->reads));
    WM_TRY(parse_names(own, calc->writes, &print->writes));
    WM_TRY(parse_names(own, calc->leaves, &print->leaves));
    for (int set = 0; set < schedule->table_count; set++) {
        const wm_property_table *source = &schedule->tables[set];
        WM_TRY(parse_names(source, calc->neighbour_reads[set], &print->neighbour_reads[set]));
        if (print->neighbour_reads[set] & ~wm_property_select(source, WM_PROPERTY_HALO))
            return wm_fail("it reads a property without a halo from its neighbours in '%s'", source->name);
    }
    if (!calc->integrating && (print->writes & print->neighbour_reads[calc->set]))
        return wm_fail("it publishes a property that it reads from its neighbours");
    return WM_OK;
}

// A pass runs its neighbour loop first and publishes in place, so nothing that the loop reads may be
// published by the same pass.
static bool can_join(const wm_pass *pass, const wm_calc *calc, const footprint *print) {
    if (pass->set != calc->set || pass->group != calc->group)
        return false;
    const wm_property_mask published = pass->advances ? 0 : pass->writes;
    if (calc->kind != WM_POINTWISE && ((print->reads | print->neighbour_reads[calc->set]) & published))
        return false;
    return calc->integrating || !(print->writes & pass->neighbour_reads[calc->set]);
}

static wm_status place(wm_schedule *schedule, const wm_calc *calc) {
    footprint print;
    WM_TRY_CONTEXT(measure(schedule, calc, &print), "calc '%s'", calc->name);
    const int last = schedule->pass_count - 1;
    if (last < 0 || !can_join(&schedule->passes[last], calc, &print))
        schedule->passes[schedule->pass_count++] = (wm_pass){.set = calc->set, .group = calc->group};
    wm_pass *pass = &schedule->passes[schedule->pass_count - 1];
    pass->calcs[pass->calc_count++] = calc;
    pass->writes |= print.writes | print.leaves;
    for (int set = 0; set < schedule->table_count; set++)
        pass->neighbour_reads[set] |= print.neighbour_reads[set];
    if (calc->integrating) {
        pass->advances = true;
        pass->advance_after = pass->calc_count;
        pass->integrated |= print.writes;
    }
    return WM_OK;
}

// Places the integrating calcs of one set together, neighbour loops first, so that they share a pass.
static wm_status place_integrating(wm_schedule *schedule, const wm_calc *calcs, int count, int group,
                                   int set) {
    const int sealed = schedule->pass_count;
    bool started = false;
    for (int round = 0; round < 3; round++)
        for (const wm_calc *calc = calcs; calc < calcs + count; calc++) {
            if (!calc->integrating || calc->group != group || calc->set != set ||
                (calc->kind == WM_POINTWISE) + calc->overrules != round)
                continue;
            if (!started)
                schedule->passes[sealed] = (wm_pass){.set = set, .group = group};
            started = true;
            schedule->pass_count = sealed + 1;
            WM_TRY(place(schedule, calc));
        }
    return WM_OK;
}

// The passes repeat, so pointwise calcs at the very start can run in the kernel that advances their set.
static void join_first_pass_to_last(wm_schedule *schedule) {
    if (schedule->pass_count < 2)
        return;
    const wm_pass *first = &schedule->passes[0];
    wm_pass *last = &schedule->passes[schedule->pass_count - 1];
    while (last > first && last->advances && last->group == first->group && last->set != first->set)
        last--;
    if (first->advances || !last->advances || first->set != last->set || first->group != last->group)
        return;
    for (int index = 0; index < first->calc_count; index++)
        if (first->calcs[index]->kind != WM_POINTWISE)
            return;
    for (int index = 0; index < first->calc_count; index++)
        last->calcs[last->calc_count++] = first->calcs[index];
    last->writes |= first->writes;
    schedule->pass_count--;
    memmove(schedule->passes, schedule->passes + 1, (size_t)schedule->pass_count * sizeof(wm_pass));
}

// The calcs after an advance stay in the order given.
static wm_status place_after_advance(wm_schedule *schedule, const wm_calc *calc) {
    footprint print;
    WM_TRY_CONTEXT(measure(schedule, calc, &print), "calc '%s'", calc->name);
    for (wm_pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count; pass++) {
        if (!pass->advances || pass->set != calc->set || pass->group != calc->group)
            continue;
        int index = pass->calc_count++;
        for (; index > pass->advance_after && pass->calcs[index - 1] > calc; index--)
            pass->calcs[index] = pass->calcs[index - 1];
        pass->calcs[index] = calc;
        pass->writes |= print.writes;
        return WM_OK;
    }
    return wm_fail("calc '%s' follows an advance, but nothing advances its set", calc->name);
}

// The first round only finds what is stale when the passes start again.
static void place_exchanges(wm_schedule *schedule) {
    wm_property_mask stale[WM_MAX_SETS] = {0}, written[WM_MAX_SETS] = {0};
    for (int round = 0; round < 2; round++)
        for (wm_pass *pass = schedule->passes, *end = pass + schedule->pass_count; pass < end; pass++) {
            for (int set = 0; set < schedule->table_count; set++)
                if (pass->neighbour_reads[set] & stale[set]) {
                    pass->exchange[set] |= stale[set];
                    stale[set] = 0;
                }
            written[pass->set] |=
                pass->writes & wm_property_select(&schedule->tables[pass->set], WM_PROPERTY_HALO);
            // Sets that advance together do not see each other's new values.
            if (pass->advances && pass + 1 < end && pass[1].advances && pass[1].group == pass->group)
                continue;
            for (int set = 0; set < schedule->table_count; set++) {
                stale[set] |= written[set];
                written[set] = 0;
            }
        }
}

wm_status wm_schedule_build(const wm_property_table *tables, int table_count, const wm_calc *calcs,
                            int calc_count, wm_schedule *schedule) {
    if (table_count > WM_MAX_SETS || calc_count > WM_MAX_CALCS)
        return wm_fail("a schedule holds at most %d sets and %d calcs", WM_MAX_SETS, WM_MAX_CALCS);
    *schedule = (wm_schedule){.tables = tables, .table_count = table_count};
    int last_group = 0;
    for (int index = 0; index < calc_count; index++)
        last_group = WM_MAX(last_group, calcs[index].group);
    for (int group = 0; group <= last_group; group++) {
        for (const wm_calc *calc = calcs; calc < calcs + calc_count; calc++)
            if (calc->group == group && !calc->integrating && !calc->follows_advance)
                WM_TRY(place(schedule, calc));
        for (int set = 0; set < table_count; set++)
            WM_TRY(place_integrating(schedule, calcs, calc_count, group, set));
    }
    join_first_pass_to_last(schedule);
    for (const wm_calc *calc = calcs; calc < calcs + calc_count; calc++)
        if (calc->follows_advance)
            WM_TRY(place_after_advance(schedule, calc));
    place_exchanges(schedule);
    return WM_OK;
}

static void print_properties(const wm_property_table *table, wm_property_mask mask, wm_text *text) {
    const char *separator = "";
    for (int index = 0; index < table->count; index++)
        if (wm_property_in(mask, index)) {
            wm_text_print(text, "%s%s", separator, table->properties[index].name);
            separator = ", ";
        }
}

static void describe_pass(const wm_schedule *schedule, const wm_pass *pass, wm_text *text) {
    const wm_property_table *table = &schedule->tables[pass->set];
    wm_text_print(text, "  kernel on %s:", table->name);
    for (int index = 0; index < pass->calc_count; index++) {
        const bool follows_advance = pass->advances && index == pass->advance_after;
        wm_text_print(text, "%s %s",
                      follows_advance ? "; then"
                      : index > 0     ? ","
                                      : "",
                      pass->calcs[index]->name);
        if (pass->advances && index + 1 == pass->advance_after) {
            wm_text_print(text, "; advance ");
            print_properties(table, pass->integrated, text);
        }
    }
    wm_text_print(text, "\n");
}

void wm_schedule_describe(const wm_schedule *schedule, wm_text *text) {
    for (const wm_pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count; pass++) {
        for (int set = 0; set < schedule->table_count; set++)
            if (pass->exchange[set]) {
                wm_text_print(text, "  halo of %s: ", schedule->tables[set].name);
                print_properties(&schedule->tables[set], pass->exchange[set], text);
                wm_text_print(text, "\n");
            }
        describe_pass(schedule, pass, text);
    }
}
