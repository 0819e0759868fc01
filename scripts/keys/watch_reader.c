// Reads cases for describe_keys.py, and prints what the reader expects of their nodes.
//
// Each line of input is "FIRST LAST PATH". The output is a JSON line for each expectation of a node on those
// lines of the file, and then `true` or `false` for whether the case was accepted.
#include "io/case/optimize/goal.h"
#include "io/case/sweep/plan.h"
#include "io/case/yaml/reader.h"
#include "io/case/yaml/watch.h"
#include "io/files/files.h"
#include "io/formats/json.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static long first_line, last_line;
static const char *path;

static void print_table(const wm_key *table) {
    putchar('[');
    for (const wm_key *key = table; key && key->name; key++) {
        printf(key == table ? "[" : ",[");
        wm_json_print_string(stdout, key->name);
        putchar(',');
        wm_json_print_string(stdout, key->help ? key->help : "");
        printf(",%s]", key->need == WM_REQUIRED ? "true" : "false");
    }
    putchar(']');
}

static void print_expectation(const wm_node *node, const wm_expectation *expected) {
    const wm_location where = node->where;
    if (where.line < first_line || where.line > last_line || !where.file || strcmp(where.file, path) != 0)
        return;
    // Words that are not in the program's image were taken from the case, and so could be any.
    Dl_info image;
    const bool is_fixed = strcmp(expected->kind, "words") != 0 || dladdr(expected->tables[0], &image);
    printf("[%d,\"%s\",", where.line, is_fixed ? expected->kind : "text");
    wm_json_print_string(stdout, expected->text ? expected->text : "");
    for (size_t index = 0; index < WM_COUNT(expected->tables); index++) {
        putchar(',');
        print_table(is_fixed ? expected->tables[index] : NULL);
    }
    puts("]");
}

static wm_status read_case(void) {
    wm_case_source source;
    wm_case *description = NULL;
    const wm_case_request request = {.path = path, .source = &source};
    WM_TRY(wm_case_read(&request, &description));
    wm_sweep_plan plan = {0};
    wm_status status = wm_node_find(&source.root, "sweep") ? wm_sweep_plan_read(&request, &plan) : WM_OK;
    if (status == WM_OK && wm_node_find(&source.root, "optimize"))
        status = wm_read_goal(description, &source, &(wm_goal){0});
    wm_sweep_plan_free(&plan);
    wm_case_free(description);
    return status;
}

int main(void) {
    wm_read_watcher = print_expectation;
    for (wm_path line; fgets(line.text, sizeof line.text, stdin);) {
        char *rest = line.text;
        rest[strcspn(rest, "\n")] = '\0';
        first_line = strtol(rest, &rest, 10);
        last_line = strtol(rest, &rest, 10);
        path = rest + strspn(rest, " ");
        puts(read_case() == WM_OK ? "true" : "false");
        if (fflush(stdout) != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
