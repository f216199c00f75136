/* A heat solver on a 4 x 4 grid of ranks, one of them slow. Runs under SimGrid, which simulates
 * the work. */
#include <mpi.h>

enum { SIDE = 4, STEPS = 32, SLOW_RANK = 6, STEPS_PER_CHECK = 4, STEPS_PER_OUTPUT = 16 };
enum { ROW = 16384, COLUMN = 8192, BLOCK = 32768 };

/* Up to 15% more or less than asked, the same on every run. */
static void work(double milliseconds, unsigned *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    smpi_execute_flops(milliseconds * 1e6 * (0.85 + 0.3 * (*seed >> 16) / 65536));
}

static int start_exchange(int rank, MPI_Request *requests)
{
    static double halos[4][ROW], edges[4][ROW];
    int row = rank / SIDE, column = rank % SIDE, count = 0;
    int neighbours[] = {row > 0 ? rank - SIDE : -1, row < SIDE - 1 ? rank + SIDE : -1,
                        column > 0 ? rank - 1 : -1, column < SIDE - 1 ? rank + 1 : -1};
    for (int side = 0; side < 4; side++) {
        int length = side < 2 ? ROW : COLUMN, peer = neighbours[side];
        if (peer < 0)
            continue;
        MPI_Irecv(halos[side], length, MPI_DOUBLE, peer, side ^ 1, MPI_COMM_WORLD,
                  &requests[count++]);
        MPI_Isend(edges[side], length, MPI_DOUBLE, peer, side, MPI_COMM_WORLD, &requests[count++]);
    }
    return count;
}

int main(int argc, char **argv)
{
    static double block[BLOCK], grid[SIDE * SIDE * BLOCK];
    double residual = 1;
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    unsigned seed = 2654435761u * (unsigned)(rank + 1);
    work(12, &seed);
    MPI_Bcast(block, BLOCK, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    for (int step = 1; step <= STEPS; step++) {
        MPI_Request requests[8];
        work(rank == SLOW_RANK ? 16 : 10, &seed);
        MPI_Waitall(start_exchange(rank, requests), requests, MPI_STATUSES_IGNORE);
        if (step % STEPS_PER_CHECK == 0)
            MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (step % STEPS_PER_OUTPUT == 0)
            MPI_Gather(block, BLOCK, MPI_DOUBLE, grid, BLOCK, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
