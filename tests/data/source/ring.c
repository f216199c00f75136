/* Ranks pass a block round a ring and work for 10 ms a step. The argument plants a fault. */
#include <mpi.h>
#include <string.h>

enum { STEPS = 8, BLOCK = 1024, LATE_RANK = 1 };

static void work(double milliseconds)
{
    smpi_execute_flops(milliseconds * 1e6);
}

int main(int argc, char **argv)
{
    static double mine[BLOCK], theirs[BLOCK];
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    /* The late rank does no more work than the others: it only does it before it sends. */
    int late = !strcmp(argv[1], "late-sender") && rank == LATE_RANK;
    if (!strcmp(argv[1], "serial-section") && rank == 0)
        work(60);
    MPI_Bcast(mine, BLOCK, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int step = 0; step < STEPS; step++) {
        if (late)
            work(10);
        MPI_Send(mine, BLOCK, MPI_DOUBLE, (rank + 1) % size, step, MPI_COMM_WORLD);
        MPI_Recv(theirs, BLOCK, MPI_DOUBLE, (rank + size - 1) % size, step, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (!late)
            work(10);
        MPI_Allreduce(MPI_IN_PLACE, mine, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
