#include "app/program.h"

int main(int argc, char **argv) {
    return wm_program_main(argc, argv, wm_models);
}
