#include "app/process/signals.h"
#include "app/program.h"

// Libraries such as OpenBLAS start threads as they load, which is before `main` but after this.
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = wm_signals_block;

int main(int argc, char **argv) {
    return wm_program_main(argc, argv, wm_models);
}
