// A material that is given by its index: a table of n and k, a file of refractiveindex.info, or Sellmeier's
// coefficients. Its poles are fitted later.
#include "io/case/materials/optics.h"

#include "io/case/materials/index_file.h"
#include "io/csv/csv.h"
#include "io/files/files.h"
#include "io/formats/index_table.h"

enum { EARLIER_POLES = 8, ROWS_FOR_A_POLE = 20000, MOST_SELLMEIER_TERMS = WM_FORMULA_COEFFICIENTS / 2 };
static const double rounding = 1e-9;
// A larger C, in m^2, can only be one in square micrometres that has lost its unit.
static const double largest_sellmeier_c = 1e-5;

static const wm_key table_keys[] = {
    {"file",
     "a CSV file with wavelengths, frequencies or energies, n and k; or a YAML file of refractiveindex.info",
     WM_REQUIRED},
    {"unit", "of that column, such as um, THz or eV, if the file names none", WM_OPTIONAL},
    {"tolerance",
     "the root mean square error of the index at which the fit stops; 0.002, and less for a clear material",
     WM_OPTIONAL},
    {"poles", "the most that the fit may use; 12", WM_OPTIONAL},
    {0}};

static const wm_key sellmeier_keys[] = {
    {"B", "the strengths, in n^2 = permittivity + sum of B wavelength^2 / (wavelength^2 - C)", WM_REQUIRED},
    {"C", "the squares of the resonances' wavelengths, such as 0.006 um^2", WM_REQUIRED},
    {0}};

static wm_status read_table(wm_reader *reader, const wm_node *node, wm_fitted_index *index) {
    const wm_node *unit_node = wm_node_find(node, "unit");
    const char *unit = NULL;
    int64_t most_poles = reader->description->predates_version_3 ? EARLIER_POLES : WM_MOST_FITTED_POLES;
    wm_input_file file = {0};
    WM_TRY(node->kind == WM_NODE_TEXT ? WM_OK : wm_read_keys(node, table_keys, NULL));
    WM_TRY(wm_read_text(unit_node, &unit));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "tolerance"), WM_PURE_NUMBER, WM_FROM_TO(0, 1),
                          &index->tolerance));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "poles"), 0, WM_MOST_FITTED_POLES, &most_poles));
    WM_TRY(wm_read_named_file(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"),
                              WM_MAX_CSV_BYTES, &file));
    index->most_poles = (size_t)most_poles;
    index->origin = file.name;
    wm_index_curve *curve = &index->curve;
    if (wm_path_has_ending(file.name, ".yml") || wm_path_has_ending(file.name, ".yaml"))
        return unit ? wm_refuse_at(unit_node->key_where,
                                   "a YAML file takes no 'unit'; its wavelengths are in um")
                    : wm_index_file_parse(&file, reader->arena, curve);
    wm_index_sample *rows = NULL;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TRY(wm_index_table_parse(&file, reader->description->is_version_1, unit, &scratch, &rows,
                                &curve->n.count));
    WM_COPY(reader->arena, curve->n.items, rows, curve->n.count);
    curve->k = curve->n;
    curve->band[0] = rows[0].frequency;
    curve->band[1] = rows[curve->n.count - 1].frequency;
    return WM_OK;
}

static wm_status read_sellmeier(wm_reader *reader, const wm_node *node, double permittivity,
                                wm_fitted_index *index) {
    WM_TRY(wm_read_keys(node, sellmeier_keys, NULL));
    const wm_node *strengths = wm_node_find(node, "B"), *squares = wm_node_find(node, "C");
    const double *b = NULL, *c = NULL;
    size_t count = 0, c_count = 0;
    WM_TRY(wm_read_values(reader, strengths, WM_PURE_NUMBER, WM_ANY_VALUE, &b, &count));
    WM_TRY(wm_read_values(reader, squares, (wm_dimension){.metre = 2}, WM_ANY_VALUE, &c, &c_count));
    if (count != c_count || count > MOST_SELLMEIER_TERMS)
        return wm_refuse_at(squares->where,
                            "'B' and 'C' need the same number of values, at most %d, but have %zu and %zu",
                            MOST_SELLMEIER_TERMS, count, c_count);
    index->origin = "Sellmeier's formula";
    index->curve = (wm_index_curve){WM_SELLMEIER_FORMULA, .coefficients = {permittivity - 1}};
    for (size_t term = 0; term < count; term++) {
        if (fabs(c[term]) > largest_sellmeier_c)
            return wm_refuse_at(squares->where, "'C' has %g m^2; give each value its unit, as in '%g um^2'",
                                c[term], c[term]);
        index->curve.coefficients[1 + 2 * term] = b[term];
        index->curve.coefficients[2 + 2 * term] = 1e12 * c[term];
    }
    return WM_OK;
}

static wm_status settle_band(const wm_node *material, const double holds[2], double band[2]) {
    if (band[1] == 0) {
        band[0] = holds[0];
        band[1] = holds[1];
    } else if (holds[1] > 0 && (band[0] < holds[0] * (1 - rounding) || band[1] > holds[1] * (1 + rounding))) {
        return wm_refuse_at(wm_node_find(material, "band")->where,
                            "the band reaches beyond the table, which spans %.4g to %.4g Hz (%.4g to %.4g m)",
                            holds[0], holds[1], WM_LIGHT_SPEED / holds[1], WM_LIGHT_SPEED / holds[0]);
    }
    return WM_OK;
}

wm_status wm_read_fitted_index(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    static const char *const rivals[] = {"index",   "permeability", "conductivity", "loss_tangent", "drude",
                                         "lorentz", "debye",        "permittivity", "sellmeier"};
    const wm_node *table = wm_node_find(material, "index_table"),
                  *node = table ? table : wm_node_find(material, "sellmeier");
    for (size_t rival = 0; rival < WM_COUNT(rivals) - (table ? 0 : 2); rival++)
        if (wm_node_find(material, rivals[rival]))
            return wm_refuse_at(wm_node_find(material, rivals[rival])->key_where,
                                "give '%s' or '%s', not both", rivals[rival],
                                table ? "index_table" : "sellmeier");
    WM_TAKE(reader->arena, optics->fitted, 1);
    *optics->fitted =
        (wm_fitted_index){.where = node->key_where.line > 0 ? node->key_where : material->key_where,
                          .tolerance = -1,
                          .most_poles = WM_MOST_FITTED_POLES};
    WM_TRY(table ? read_table(reader, node, optics->fitted)
                 : read_sellmeier(reader, node, optics->permittivity, optics->fitted));
    // The search for one more pole, which does not help, takes as long as the others.
    const wm_index_curve *curve = &optics->fitted->curve;
    WM_TRY(wm_count_fitted_poles(reader, optics->fitted->where,
                                 1 + WM_MAX(curve->n.count, curve->k.count) / ROWS_FOR_A_POLE));
    return settle_band(material, curve->band, optics->band);
}
