#include "engine/util/words.h"
#include "io/case/sph/sph.h"

static const wm_key tableau_keys[] = {{"a", "the rows of an explicit Butcher tableau", WM_REQUIRED},
                                      {"b", "the weights of its stages", WM_REQUIRED},
                                      {0}};

// A row may stop at the diagonal, or go on with zeros.
static wm_status read_row(wm_reader *reader, const wm_node *row, int stage, wm_integrator_case *integrator) {
    if (row->kind != WM_NODE_LIST || row->count < (size_t)stage || row->count > (size_t)integrator->stages)
        return wm_refuse_at(row->where, "the row of 'a' for stage %d must be a list of %d to %d numbers",
                            stage + 1, stage, integrator->stages);
    WM_TRY(wm_read_numbers(reader, row, WM_PURE_NUMBER, WM_ANY_VALUE, row->count, integrator->a[stage]));
    for (size_t column = (size_t)stage; column < row->count; column++)
        if (integrator->a[stage][column] != 0)
            return wm_refuse_at(row->children[column].where,
                                "the tableau must be explicit: 'a' must be 0 on and above its diagonal");
    return WM_OK;
}

static wm_status read_tableau(wm_reader *reader, const wm_node *node, wm_integrator_case *integrator) {
    WM_TRY(wm_read_keys(node, tableau_keys, NULL));
    const wm_node *rows = wm_node_find(node, "a"), *weights = wm_node_find(node, "b");
    if (weights->kind != WM_NODE_LIST || weights->count == 0 || weights->count > WM_MAX_STAGES)
        return wm_refuse_at(weights->where, "'b' must be a list of 1 to %d weights", WM_MAX_STAGES);
    integrator->name = "butcher";
    integrator->stages = (int)weights->count;
    WM_TRY(wm_read_numbers(reader, weights, WM_PURE_NUMBER, WM_ANY_VALUE, weights->count, integrator->b));
    double sum = 0;
    for (int stage = 0; stage < integrator->stages; stage++)
        sum += integrator->b[stage];
    if (fabs(sum - 1) > 1e-9)
        return wm_refuse_at(weights->where,
                            "the weights 'b' must sum to 1, not %.12g; fractions such as 1/6 are exact", sum);

    // The first stage has no coefficients, so its row may be left out.
    if (rows->kind != WM_NODE_LIST || rows->count > weights->count || rows->count + 1 < weights->count)
        return wm_refuse_at(rows->where, "'a' must be a list of %d rows, one for each weight in 'b'",
                            integrator->stages);
    for (size_t row = 0; row < rows->count; row++)
        WM_TRY(read_row(reader, &rows->children[row], (int)(row + weights->count - rows->count), integrator));
    return WM_OK;
}

wm_status wm_read_integrator(wm_reader *reader, const wm_node *node, wm_integrator_case *integrator) {
    if (!node)
        return WM_OK;
    integrator->where = node->where;
    if (node->kind == WM_NODE_MAP)
        return read_tableau(reader, node, integrator);
    if (!node->text[0] || wm_node_is(node, "butcher"))
        return wm_refuse_at(node->where,
                            "'integrator' must be the name of a scheme, or a tableau {a: [...], b: [...]}");
    char *name = wm_arena_print(reader->arena, "%s", node->text);
    WM_TRY_MEMORY(name);
    wm_lower_word(name);
    integrator->name = name;
    return WM_OK;
}
