// Each layer may include only those above it, and each outside library is used from one place. Within a layer
// too, the folders are small and include each other without a cycle.
#include "tests/support/suite.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Folders of one level may not include each other.
static const struct {
    const char *folder;
    int level;
} layers[] = {{"kernels/", 0},
              {"engine/util/", 1},
              {"engine/numerics/", 2},
              {"engine/expression/", 2},
              {"engine/geometry/", 3},
              {"engine/case/", 4},
              {"engine/formula/", 5},
              {"engine/device/", 6},
              {"engine/parallel/", 7},
              {"engine/core/", 8},
              {"engine/sph/", 9},
              {"engine/fdtd/", 9},
              {"engine/coupling/", 10},
              {"integrators/", 11},
              {"io/", 12},
              {"app/", 13}};

static const struct {
    const char *what;
    const char *pattern;
    const char *users[3];
} privileges[] = {
    {"OpenCL", "<CL/|\\<cl[A-Z][A-Za-z]+\\(", {"engine/device/"}},
    {"MPI's header", "<mpi\\.h>", {"engine/parallel/", "io/hdf5/", "app/wavemote.h"}},
    {"an MPI call", "\\<MPI_[A-Z][a-z_0-9]+\\(", {"engine/parallel/"}},
    {"libyaml", "<yaml\\.h>|\\<yaml_[a-z_]+\\(", {"io/"}},
    {"HDF5", "<hdf5\\.h>|\\<H5[A-Za-z_0-9]+\\(", {"io/"}},
    {"Jansson or utf8proc", "<(jansson|utf8proc)\\.h>", {"io/"}},
    {"NLopt", "<nlopt\\.h>", {"app/design/"}},
    {"libpng", "<png\\.h>|\\<png_[a-z_]+\\(", {"io/"}},
};

enum { MOST_SOURCES = 20, MOST_FOLDERS = 128 };

typedef struct folder_graph {
    char names[MOST_FOLDERS][128];
    int sources[MOST_FOLDERS];
    bool includes[MOST_FOLDERS][MOST_FOLDERS];
    size_t count;
} folder_graph;

static folder_graph tree;
static regex_t patterns[WM_COUNT(privileges)];
static size_t root_length, file_count;

static bool starts_with(const char *text, const char *start) {
    return start && strncmp(text, start, strlen(start)) == 0;
}

static int find_layer(const char *path) {
    for (size_t index = 0; index < WM_COUNT(layers); index++)
        if (starts_with(path, layers[index].folder) && !strstr(path, ".."))
            return (int)index;
    return -1;
}

static size_t folder_of(folder_graph *graph, const char *path) {
    const char *slash = strrchr(path, '/');
    REQUIRE(slash && graph->count < MOST_FOLDERS);
    char *name = graph->names[graph->count];
    snprintf(name, sizeof graph->names[0], "%.*s", (int)(slash - path), path);
    size_t index = 0;
    while (strcmp(graph->names[index], name) != 0)
        index++;
    graph->count += index == graph->count;
    return index;
}

static void note_include(folder_graph *graph, const char *path, const char *line) {
    char included[256];
    if (sscanf(line, " # include \"%255[^\"]", included) != 1)
        return;
    const size_t own = folder_of(graph, path), other = folder_of(graph, included);
    graph->includes[own][other] = own != other;
}

// A folder that includes itself through others, or NULL. Warshall's closure.
static const char *find_cycle(folder_graph *graph) {
    for (size_t via = 0; via < graph->count; via++)
        for (size_t from = 0; from < graph->count; from++)
            for (size_t to = 0; to < graph->count; to++)
                graph->includes[from][to] |= graph->includes[from][via] && graph->includes[via][to];
    for (size_t index = 0; index < graph->count; index++)
        if (graph->includes[index][index])
            return graph->names[index];
    return NULL;
}

// What this line of this file may not use, or NULL.
static const char *find_breach(const char *path, const char *line) {
    const int own = find_layer(path);
    if (own < 0)
        return "a folder that is not among the layers";
    char included[256];
    if (sscanf(line, " # include \"%255[^\"]", included) == 1) {
        const int other = find_layer(included);
        if (other < 0 || (other != own && layers[other].level >= layers[own].level))
            return "a header from outside the layers above it";
    }
    for (size_t index = 0; index < WM_COUNT(privileges); index++) {
        bool allowed = false;
        for (size_t user = 0; user < WM_COUNT(privileges[index].users); user++)
            allowed = allowed || starts_with(path, privileges[index].users[user]);
        if (!allowed && regexec(&patterns[index], line, 0, NULL, 0) == 0)
            return privileges[index].what;
    }
    return NULL;
}

static int check_file(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    const char *extension = strrchr(path + place->base, '.');
    if (type != FTW_F || !extension || fnmatch(".@(c|h|cl|cpp)", extension, FNM_EXTMATCH) != 0)
        return 0;
    tree.sources[folder_of(&tree, path + root_length)] += strcmp(extension, ".h") != 0;
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    char line[1024];
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        char *comment = strstr(line, "//");
        if (comment)
            *comment = '\0';
        note_include(&tree, path + root_length, line);
        const char *breach = find_breach(path + root_length, line);
        if (breach)
            record_check(false, path, number, "uses %s: %s", breach, line);
    }
    fclose(file);
    file_count++;
    return 0;
}

static void sources_keep_to_their_layers(void) {
    static const char *const tops[] = {"kernels", "engine", "integrators", "io", "app"};
    const char *root = getenv("WAVEMOTE_SOURCE_DIR");
    for (size_t index = 0; index < WM_COUNT(tops); index++) {
        char path[4096];
        root_length = (size_t)snprintf(path, sizeof path, "%s/%s", root ? root : ".", tops[index]) -
                      strlen(tops[index]);
        CHECK(nftw(path, check_file, 16, FTW_PHYS) == 0 || errno == ENOENT);
    }
    CHECK(file_count > 50);
    for (size_t index = 0; index < tree.count; index++)
        record_check(tree.sources[index] <= MOST_SOURCES, tree.names[index], 0, "has %d sources; split it",
                     tree.sources[index]);
    const char *cycle = find_cycle(&tree);
    record_check(!cycle, __FILE__, __LINE__, "%s includes a folder that leads back to it",
                 cycle ? cycle : "");
}

static void breaches_are_seen(void) {
    CHECK(find_breach("engine/util/a.c", "#include \"engine/device/device.h\""));
    CHECK(find_breach("engine/sph/a.c", "#include \"engine/fdtd/grid/grid.h\""));
    CHECK(find_breach("engine/fdtd/a.c", "#include \"engine/sph/set.h\""));
    CHECK(find_breach("engine/core/a.c", "#include \"engine/core/../../app/cli/options.h\""));
    CHECK(find_breach("app/a.c", "#include \"tests/support/suite.h\""));
    CHECK(find_breach("engine/other/a.c", ""));
    CHECK(find_breach("engine/sph/a.c", "    clFinish(queue);"));
    CHECK(find_breach("io/hdf5/a.c", "    MPI_Barrier(world);"));
    CHECK(find_breach("engine/core/a.h", "#include <mpi.h>"));
    CHECK(find_breach("app/a.c", "    H5Fclose(file);"));
    CHECK(find_breach("engine/util/a.c", "#include <yaml.h>"));
    CHECK(!find_breach("io/hdf5/a.c", "    H5Pset_fapl_mpio(list, (MPI_Comm)handle, MPI_INFO_NULL);"));
    CHECK(!find_breach("engine/sph/a.c", "#include \"engine/core/model.h\""));
}

static void cycles_are_seen(void) {
    static folder_graph graph;
    note_include(&graph, "io/case/a.c", "#include \"io/case/b.h\"");
    note_include(&graph, "io/case/a.c", "#include \"io/case/sph/c.h\"");
    note_include(&graph, "io/case/sph/c.c", "#include \"io/csv/d.h\"");
    CHECK(!find_cycle(&graph));
    note_include(&graph, "io/csv/d.c", "#include \"io/case/b.h\"");
    CHECK(find_cycle(&graph));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(sources_keep_to_their_layers), TEST(breaches_are_seen),
                                      TEST(cycles_are_seen)};
    for (size_t index = 0; index < WM_COUNT(privileges); index++)
        if (regcomp(&patterns[index], privileges[index].pattern, REG_EXTENDED | REG_NOSUB) != 0)
            return EXIT_FAILURE;
    const int status = RUN_TESTS(argc, argv, tests);
    for (size_t index = 0; index < WM_COUNT(privileges); index++)
        regfree(&patterns[index]);
    return status;
}
