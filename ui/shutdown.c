#include "ui/shutdown.h"

#include "base/mapping.h"
#include "base/spill.h"

#include <unistd.h>

/* Global, because a signal handler has no argument. */
static struct {
    _Atomic(Output *) outputs;
    atomic_size_t count;
    void (*_Atomic restore)(void);
    atomic_bool spared;
    atomic_flag ending;
    char *const *_Atomic restart;
    const char *advice;
} pending = {
    .ending = ATOMIC_FLAG_INIT,
    .advice = "ranklet: out of memory; after ranklet index FILE it opens in little memory, or read "
              "a part with --only and --rank, --lane or --time\n"};

static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

sigset_t shutdown_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT(ENDING); i++)
        sigaddset(&signals, ENDING[i]);
    return signals;
}

/* Only the first thread to come here goes on. */
static void remove_temporaries(void)
{
    sigset_t signals = shutdown_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    while (atomic_flag_test_and_set(&pending.ending))
        pause();
    const Output *outputs = pending.outputs;
    for (size_t i = 0; outputs && i < pending.count; i++)
        if (outputs[i].temporary[0])
            unlink(outputs[i].temporary);
}

static void clean_up(void)
{
    remove_temporaries();
    void (*restore)(void) = pending.restore;
    if (restore)
        restore();
}

void shutdown_by_signal(int number)
{
    clean_up();
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    _exit(EXIT_IO);
}

void shutdown_suspend(void)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
}

static _Noreturn void end_with(int status, const char *message)
{
    clean_up();
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(status);
}

static void end_quietly(int number)
{
    (void)number;
    end_with(EXIT_SUCCESS, "");
}

void shutdown_in(pthread_t thread)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = end_quietly}, NULL);
    pthread_kill(thread, SIGUSR1);
    pthread_join(thread, NULL);
    end_with(EXIT_SUCCESS, "");
}

static void end_by_damaged_index(void)
{
    char *const *arguments = pending.restart;
    if (!arguments)
        end_with(EXIT_IO, "ranklet: the index is damaged; make it again, or use --no-index\n");
    clean_up();
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execv("/proc/self/exe", arguments);
    _exit(EXIT_IO);
}

/* The Paje sort maps its input, so a part that is gone shows up as a bus error too. */
static void end_by_bus_error(int number, siginfo_t *about, void *context)
{
    (void)number;
    (void)context;
    if (mapping_guards(about->si_addr))
        end_by_damaged_index();
    end_with(EXIT_IO,
             spill_is_on_disk(about->si_addr)
                 ? "ranklet: the disk is full; --index-dir names another place for the index\n"
                 : "ranklet: an input shrank while it was read; try again once it is complete\n");
}

static void end_by_exhaustion(void)
{
    if (pending.spared) {
        remove_temporaries();
        _exit(EXIT_EXHAUSTED);
    }
    end_with(EXIT_IO, pending.advice);
}

void shutdown_prepare(void)
{
    memory_on_exhaustion(end_by_exhaustion);
    for (size_t i = 0; i < COUNT(ENDING); i++)
        if (signal(ENDING[i], shutdown_by_signal) == SIG_IGN)
            signal(ENDING[i], SIG_IGN);
    mapping_on_damage(end_by_damaged_index);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = end_by_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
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

void shutdown_rely_on_spare(bool relies)
{
    pending.spared = relies;
}

void shutdown_advise(const char *line)
{
    pending.advice = line;
}

void shutdown_allow_restart(char *const *arguments)
{
    pending.restart = arguments;
}
