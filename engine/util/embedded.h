// Files that the build puts inside the program.
#pragma once

#include <stddef.h>

typedef struct wm_embedded_file {
    const char *path;
    const char *text; // followed by a NUL
    size_t size;
} wm_embedded_file;

// The files under cases/, ended by a row of NULLs.
extern const wm_embedded_file wm_embedded_cases[];
// The cases and voxels under benchmarks/, ended by a row of NULLs.
extern const wm_embedded_file wm_embedded_benchmarks[];
// The files under kernels/, ended by a row of NULLs.
extern const wm_embedded_file wm_embedded_kernels[];
// The TrueType font that pictures use.
extern const wm_embedded_file wm_embedded_fonts[];
