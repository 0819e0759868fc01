// The examples in docs/post-processing.md.
#pragma once

// Runs the page's commands and then `part` of its Python. Skips the test unless the modules are installed.
void check_manual(const char *modules, const char *part);
