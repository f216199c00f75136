#include "ui/shutdown.h"

#include <signal.h>
#include <unistd.h>

/* The program's only mutable global, because a signal handler has no argument. */
static struct {
    _Atomic(Output *) outputs;
    atomic_size_t count;
    void (*_Atomic restore)(void);
    atomic_flag ending;
} pending = {.ending = ATOMIC_FLAG_INIT};

static void clean_up(void)
{
    const Output *outputs = pending.outputs;
    for (size_t i = 0; outputs && i < pending.count; i++)
        if (outputs[i].temporary[0])
            unlink(outputs[i].temporary);
    void (*restore)(void) = atomic_exchange(&pending.restore, NULL);
    if (restore)
        restore();
}

static void end_by_signal(int number)
{
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static _Noreturn void end_with(int status, const char *message)
{
    while (atomic_flag_test_and_set(&pending.ending))
        pause();
    clean_up();
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(status);
}

void shutdown_now(int status)
{
    end_with(status, "");
}

/* The Paje sort maps its input, so a part that is gone shows up as a bus error. */
static void end_by_lost_input(int number)
{
    (void)number;
    end_with(EXIT_IO,
             "ranklet: an input shrank while it was read; try again once it is complete\n");
}

void shutdown_prepare(void)
{
    static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    for (size_t i = 0; i < COUNT(ENDING); i++)
        if (signal(ENDING[i], end_by_signal) == SIG_IGN)
            signal(ENDING[i], SIG_IGN);
    signal(SIGBUS, end_by_lost_input);
    /* Both then show up as a failed write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void shutdown_watch(Output *outputs, size_t count)
{
    pending.count = count;
    pending.outputs = outputs;
}

void shutdown_guard_terminal(void (*restore)(void))
{
    pending.restore = restore;
}

void memory_exhausted(void)
{
    end_with(EXIT_IO,
             "ranklet: out of memory; read a part of the trace with --only and --rank, --lane or "
             "--time\n");
}
