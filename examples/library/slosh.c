// Gives the water in a tank a push, and follows the wave at the wall.
//
//   mpirun -n 2 ./slosh tank.yaml
#include <stdio.h>
#include <wavemote.h>

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const wavemote_status status = (call);                                                               \
        if (status != WAVEMOTE_OK)                                                                           \
            return status;                                                                                   \
    } while (0)

static wavemote_status slosh(wavemote *tank, int speaks) {
    wavemote_array velocity, height;
    TRY(wavemote_set(tank, "depth", "10 cm"));
    TRY(wavemote_read(tank, "sph/fluid/velocity", &velocity));
    for (size_t particle = 0; particle < velocity.size[0]; particle++)
        velocity.values[particle * velocity.components] = 0.2;
    TRY(wavemote_write(tank, "sph/fluid/velocity", velocity.values, velocity.count));

    while (!wavemote_has_ended(tank)) {
        TRY(wavemote_step(tank, 100));
        TRY(wavemote_probe(tank, "wall", "surface_height", &height));
        if (speaks)
            printf("%.3f s: %.4f %s\n", wavemote_time(tank), height.values[height.count - 1], height.unit);
    }
    return wavemote_checkpoint(tank, "slosh.out/checkpoint.h5");
}

int main(int argc, char **argv) {
    int rank = 0;
    wavemote *tank = NULL;
    wavemote_status status = wavemote_start_mpi(&argc, &argv);
    if (status == WAVEMOTE_OK) {
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        status = wavemote_open(MPI_COMM_WORLD, argc > 1 ? argv[1] : "tank.yaml", NULL, &tank);
    }
    if (status == WAVEMOTE_OK)
        status = slosh(tank, rank == 0);
    if (status != WAVEMOTE_OK && rank == 0)
        fprintf(stderr, "%s\n", wavemote_error());
    wavemote_close(tank);
    wavemote_end_mpi();
    return (int)status;
}
