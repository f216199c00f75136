/* Small programs for SimGrid, each with one planted cause of lost time or none. The argument names
 * one. Computing is simulated, with noise that is the same in every run. */
#include <mpi.h>
#include <stdint.h>
#include <string.h>

enum { BUFFER_BYTES = 16 << 20 };

typedef struct {
    int rank, size;
    int column, row;
    int neighbours[4]; /* left, right, above, below; or MPI_PROC_NULL */
    uint64_t bursts;
    double noise;
    char *out, *in;
} Run;

static double chance(uint64_t key)
{
    key = (key + 0x2545F4914F6CDD1DU) * 0xD6E8FEB86659FD93U;
    key = (key ^ key >> 32) * 0xD6E8FEB86659FD93U;
    return (double)((key ^ key >> 32) & 0xFFFFFF) / 0x1000000;
}

static void work(Run *run, double milliseconds)
{
    double luck = 2 * chance(++run->bursts * 4099 + (uint64_t)run->rank) - 1;
    smpi_execute_flops(1e6 * milliseconds * (1 + run->noise * luck));
}

static void lay_out(Run *run, int columns, int wraps)
{
    int rows = run->size / columns;
    run->column = run->rank % columns;
    run->row = run->rank / columns;
    for (int side = 0; side < 4; side++) {
        int step = side % 2 ? 1 : -1, column = run->column + (side < 2) * step,
            row = run->row + (side >= 2) * step;
        int inside = column >= 0 && column < columns && row >= 0 && row < rows;
        run->neighbours[side] = inside || wraps
                                    ? (row + rows) % rows * columns + (column + columns) % columns
                                    : MPI_PROC_NULL;
    }
}

static void put(Run *run, int to, int bytes, int tag)
{
    if (to != MPI_PROC_NULL)
        MPI_Send(run->out, bytes, MPI_CHAR, to, tag, MPI_COMM_WORLD);
}

static void get(Run *run, int from, int bytes, int tag)
{
    if (from != MPI_PROC_NULL)
        MPI_Recv(run->in, bytes, MPI_CHAR, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void sum(Run *run, int count)
{
    MPI_Allreduce(run->out, run->in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void broadcast(Run *run, int bytes)
{
    MPI_Bcast(run->out, bytes, MPI_CHAR, 0, MPI_COMM_WORLD);
}

static void exchange(Run *run, int bytes)
{
    for (int side = 0; side < 4; side++)
        MPI_Sendrecv(run->out, bytes, MPI_CHAR, run->neighbours[side], side, run->in, bytes,
                     MPI_CHAR, run->neighbours[side ^ 1], side, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Even places send first, and odd ones receive first. */
static void exchange_in_turn(Run *run, int bytes)
{
    for (int side = 0; side < 4; side++)
        for (int turn = 0; turn < 2; turn++)
            if ((side < 2 ? run->column : run->row) % 2 == turn)
                put(run, run->neighbours[side], bytes, side);
            else
                get(run, run->neighbours[side ^ 1], bytes, side);
}

/* A set-up, and then an open grid with a residual in every tenth step. */
static void healthy(Run *run)
{
    lay_out(run, 3, 0);
    for (int stage = 0; stage < 3; stage++) {
        work(run, 70);
        broadcast(run, 2048);
    }
    for (int step = 0; step < 30; step++) {
        exchange_in_turn(run, 8192);
        work(run, 35);
        if (step % 10 == 9)
            sum(run, 1);
    }
}

/* In step 8, ranks 6 and 7 both send a megabyte to each other before they receive. */
static void hang(Run *run)
{
    lay_out(run, 4, 1);
    for (int step = 0; step < 12; step++) {
        exchange(run, 4096);
        work(run, 20);
        if (step == 7 && run->rank / 2 == 3) {
            put(run, run->rank ^ 1, 1 << 20, 9);
            get(run, run->rank ^ 1, 1 << 20, 9);
        }
        sum(run, 1);
    }
}

/* 100 planes over 14 ranks: the first two have eight, and the others seven. */
static void slow_ranks(Run *run)
{
    for (int step = 0; step < 15; step++) {
        exchange_in_turn(run, 20000);
        work(run, run->rank < 2 ? 32 : 28);
        sum(run, 1);
    }
}

static void gradient(Run *run)
{
    for (int step = 0; step < 13; step++) {
        work(run, 50 * (1 + 0.55 * run->rank / (run->size - 1)));
        sum(run, 16);
        work(run, 10);
        MPI_Allgather(run->out, 512, MPI_CHAR, run->in, 512, MPI_CHAR, MPI_COMM_WORLD);
    }
}

/* Two ranks, others in each step, have 45% more of one phase. */
static void moving_imbalance(Run *run)
{
    lay_out(run, 4, 1);
    for (int step = 0; step < 16; step++) {
        int has_storm = run->rank == step * 3 % 8 || run->rank == (step * 5 + 1) % 8;
        exchange(run, 8000);
        work(run, 20);
        exchange(run, 8000);
        work(run, has_storm ? 43.5 : 30);
        sum(run, 1);
    }
}

/* Rank 0 alone works between a reduction and a broadcast. */
static void serial_section(Run *run)
{
    for (int step = 0; step < 22; step++) {
        work(run, 45);
        MPI_Reduce(run->out, run->in, 2000, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        if (!run->rank)
            work(run, 9);
        broadcast(run, 16000);
    }
}

static void serve_tasks(Run *run, int tasks)
{
    for (int i = 0; i < tasks + run->size - 1; i++) {
        MPI_Status status;
        int task;
        MPI_Recv(&task, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        task = i < tasks ? i : -1;
        if (task >= 0)
            work(run, 5);
        MPI_Send(&task, 1, MPI_INT, status.MPI_SOURCE, 1, MPI_COMM_WORLD);
    }
}

/* The last rank takes 5 ms for each result, which is too long for six workers. */
static void master_bottleneck(Run *run)
{
    int master = run->size - 1, task = 0;
    if (run->rank == master)
        serve_tasks(run, 120);
    while (run->rank != master && task >= 0) {
        MPI_Send(&task, 1, MPI_INT, master, 0, MPI_COMM_WORLD);
        MPI_Recv(&task, 1, MPI_INT, master, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (task >= 0)
            work(run, 10 + 8 * chance((uint64_t)task));
    }
}

/* A tridiagonal solve goes up the line of ranks and back. */
static void pipeline(Run *run)
{
    for (int step = 0; step < 16; step++) {
        work(run, 40);
        get(run, run->neighbours[0], 4096, 0);
        work(run, 1.5);
        put(run, run->neighbours[1], 4096, 0);
        get(run, run->neighbours[1], 4096, 1);
        work(run, 1);
        put(run, run->neighbours[0], 4096, 1);
        sum(run, 1);
    }
}

/* Ranks 0-3 send after half of their work, and their partners need that before any of theirs. */
static void late_sender(Run *run)
{
    run->noise /= 2;
    for (int step = 0; step < 15; step++) {
        if (run->rank < 4) {
            work(run, 20);
            put(run, run->rank + 4, 1024, 0);
        } else {
            get(run, run->rank - 4, 1024, 0);
        }
        work(run, run->rank < 4 ? 20 : 40);
        sum(run, 1);
    }
}

/* Every third rank takes a large message only after a part of its work. */
static void late_receiver(Run *run)
{
    run->noise /= 2;
    for (int step = 0; step < 12; step++) {
        if (run->rank % 3 == 1)
            put(run, run->rank + 1, 262144, 0);
        work(run, 15);
        if (run->rank % 3 == 2)
            get(run, run->rank - 1, 262144, 0);
        work(run, 25);
        sum(run, 1);
    }
}

/* 12 MB are summed after each batch. */
static void bandwidth(Run *run)
{
    for (int step = 0; step < 15; step++) {
        work(run, 80);
        sum(run, 1500000);
    }
}

/* The platform gives rank 9 a link that is 25 times slower. */
static void slow_link(Run *run)
{
    run->noise /= 2;
    for (int step = 0; step < 18; step++) {
        work(run, 50);
        exchange_in_turn(run, 131072);
        sum(run, 1);
    }
}

/* Each step has 4% of the first one's work more than the one before. */
static void slowdown(Run *run)
{
    lay_out(run, 3, 1);
    for (int step = 0; step < 26; step++) {
        work(run, 27 * (1 + 0.04 * step));
        exchange(run, 8000);
        sum(run, 1);
    }
}

#define PROGRAM(name) \
    { \
#name, name \
    }

static const struct {
    const char *name;
    void (*play)(Run *run);
} PROGRAMS[] = {PROGRAM(healthy),           PROGRAM(hang),
                PROGRAM(slow_ranks),        PROGRAM(gradient),
                PROGRAM(moving_imbalance),  PROGRAM(serial_section),
                PROGRAM(master_bottleneck), PROGRAM(pipeline),
                PROGRAM(late_sender),       PROGRAM(late_receiver),
                PROGRAM(bandwidth),         PROGRAM(slow_link),
                PROGRAM(slowdown)};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    Run run = {.noise = 0.05,
               .out = SMPI_SHARED_MALLOC(BUFFER_BYTES),
               .in = SMPI_SHARED_MALLOC(BUFFER_BYTES)};
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.size);
    lay_out(&run, run.size, 0);
    for (size_t i = 0; i < sizeof PROGRAMS / sizeof *PROGRAMS; i++)
        if (argc > 1 && !strcmp(argv[1], PROGRAMS[i].name))
            PROGRAMS[i].play(&run);
    return MPI_Finalize();
}
