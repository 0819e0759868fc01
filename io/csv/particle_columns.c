#include "io/csv/particle_columns.h"

#include "engine/util/words.h"

#include <math.h>
#include <string.h>

// DualSPHysics' types before it are fixed, moving and floating.
enum { FLUID_TYPE = 3, LONGEST_NAME = 80 };

typedef struct bare_name {
    char text[LONGEST_NAME + 1];
} bare_name;

// In lower case, and without the gaps between its words.
static bare_name bare(const char *name) {
    bare_name result = {""};
    for (size_t length = 0; *name && length < LONGEST_NAME; name++)
        if (!strchr(" _-.:", *name))
            result.text[length++] = *name;
    wm_lower_word(result.text);
    return result;
}

bool wm_heading_belongs_to(const char *heading, const char *name) {
    static const char *const endings[] = {"", "x", "y", "z", "0", "1", "2", "magnitude"};
    const bare_name whole = bare(heading), stem = bare(name);
    return strncmp(whole.text, stem.text, strlen(stem.text)) == 0 &&
           wm_word_is_among(whole.text + strlen(stem.text), endings, WM_COUNT(endings));
}

static bool has_column(const wm_csv_table *csv, const char *name) {
    size_t column = 0;
    return wm_csv_find_column(csv, name, &column);
}

bool wm_csv_is_from_dualsphysics(const wm_csv_table *csv) {
    return has_column(csv, "Idp") || has_column(csv, "Mk") || has_column(csv, "Rhop") ||
           has_column(csv, "Pos.x");
}

// PartVTK starts with a line of names, such as Np and Nbound, and one of their values.
static wm_status refuse_unmarked_boundaries(const wm_csv_table *csv) {
    for (const wm_csv_remark *names = csv->remarks; names + 1 < csv->remarks + csv->remark_count; names++)
        for (size_t cell = 0; cell < names[0].width && cell < names[1].width; cell++)
            if (wm_same_word(names[0].cells[cell].text, "Nbound") &&
                strpbrk(names[1].cells[cell].text, "123456789"))
                return wm_refuse_at(names[1].cells[cell].where,
                                    "the file has boundary particles, and no column 'Type' that tells them "
                                    "from the fluid; export it with -vars:+type or -onlytype:-all,+fluid");
    return WM_OK;
}

wm_status wm_csv_keep_fluid(wm_csv_table *csv) {
    size_t column = 0;
    if (!wm_csv_find_column(csv, "Type", &column))
        return refuse_unmarked_boundaries(csv);
    const double *types = NULL;
    bool *is_fluid = NULL;
    WM_TRY(wm_csv_read_column(csv, column, &WM_PURE_NUMBER, &types));
    WM_TAKE(csv->arena, is_fluid, csv->row_count);
    for (size_t row = 0; row < csv->row_count; row++) {
        if (!(types[row] >= 0 && types[row] <= FLUID_TYPE && types[row] == floor(types[row])))
            return wm_refuse_at(
                wm_csv_cell_at(csv, row, column)->where,
                "a 'Type' of DualSPHysics is 0, 1 or 2 for a solid and 3 for fluid, not '%.40s'",
                wm_csv_cell_at(csv, row, column)->text);
        is_fluid[row] = types[row] == FLUID_TYPE;
    }
    WM_TRY(wm_csv_keep_rows(csv, is_fluid));
    return csv->row_count > 0 ? WM_OK
                              : wm_refuse_at(csv->columns[column].where,
                                             "no particle has the 'Type' 3 of DualSPHysics' fluid");
}

static bool belongs_to_any(const char *heading, const char *const *names, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (wm_heading_belongs_to(heading, names[index]))
            return true;
    return false;
}

// `velocity` or `Vel_Magnitude` beside components that were read.
static bool is_magnitude(const wm_csv_table *csv, const char *heading) {
    bare_name stem = bare(heading);
    char *ending = strstr(stem.text, "magnitude");
    if (ending)
        *ending = '\0';
    for (size_t column = 0; stem.text[0] && column < csv->column_count; column++)
        if (csv->is_read[column] && wm_heading_belongs_to(csv->columns[column].name, stem.text) &&
            strlen(bare(csv->columns[column].name).text) > strlen(stem.text))
            return true;
    return false;
}

// The first row whose cell is not this text, or NULL.
static const wm_csv_cell *find_other(const wm_csv_table *csv, size_t column, const char *text) {
    for (size_t row = 0; row < csv->row_count; row++)
        if (strcmp(wm_csv_cell_at(csv, row, column)->text, text) != 0)
            return wm_csv_cell_at(csv, row, column);
    return NULL;
}

static bool holds_no_state(const wm_csv_table *csv, size_t column) {
    static const char *const labels[] = {"id",           "index",    "#",        "no",          "nr",
                                         "number",       "row",      "particle", "particle id", "Unnamed",
                                         "Point ID",     "Cell ID",  "Row ID",   "Process ID",  "Block Name",
                                         "Block Number", "Cell Type"},
                             *const dualsphysics[] = {"Idp", "Mk",    "Zone",  "Vol",   "Ace",
                                                      "Vor", "EnKin", "EnPot", "EnInt", "EnTot"},
                             *const from_the_case[] = {"viscosity", "thermal_conductivity", "heating"};
    const char *name = csv->columns[column].name;
    size_t other = 0;
    if (wm_same_word(name, "temperature_rise"))
        return wm_csv_find_column(csv, "temperature", &other) && csv->is_read[other];
    // pandas and R write the numbers of the rows in a first column without a name.
    return (column == 0 && !name[0]) || strncmp(name, "vtk", 3) == 0 || wm_csv_names_notes(name) ||
           belongs_to_any(name, labels, WM_COUNT(labels)) ||
           (belongs_to_any(name, dualsphysics, WM_COUNT(dualsphysics)) && wm_csv_is_from_dualsphysics(csv)) ||
           // As in our own snapshots, which always have ids.
           (wm_word_is_among(name, from_the_case, WM_COUNT(from_the_case)) && has_column(csv, "id")) ||
           !find_other(csv, column, "") || is_magnitude(csv, name);
}

static wm_status check_column(const wm_csv_table *csv, size_t column, const char *const *known,
                              size_t known_count) {
    const wm_csv_column *heading = &csv->columns[column];
    if (wm_heading_belongs_to(heading->name, "time") || wm_heading_belongs_to(heading->name, "time step") ||
        wm_csv_unit_after(heading->name, "time")) {
        const wm_csv_cell *later = find_other(csv, column, wm_csv_cell_at(csv, 0, column)->text);
        return later
                   ? wm_refuse_at(later->where,
                                  "a second '%s' starts here; a fluid starts from the particles of one time",
                                  heading->name)
                   : WM_OK;
    }
    if (holds_no_state(csv, column))
        return WM_OK;
    if (!heading->name[0])
        return wm_refuse_at(heading->where, "column %zu has values but no name", column + 1);
    wm_suggestion suggestion = {.word = heading->name};
    for (size_t index = 0; index < known_count; index++)
        if (!has_column(csv, known[index]))
            wm_suggestion_offer(&suggestion, known[index]);
    return wm_refuse_at(heading->where,
                        "the column '%.80s' is no quantity of this case's particles, or repeats one%s%s "
                        "'particles: {file, ignore: [\"%.80s\"]}' leaves it out",
                        heading->name, suggestion.text, suggestion.rank > 0 ? " If not," : ";",
                        heading->name);
}

wm_status wm_csv_refuse_other_columns(const wm_csv_table *csv, const bool *is_ignored,
                                      const char *const *known, size_t known_count) {
    for (size_t column = 0; column < csv->column_count; column++)
        WM_TRY(csv->is_read[column] || is_ignored[column] ? WM_OK
                                                          : check_column(csv, column, known, known_count));
    return WM_OK;
}
