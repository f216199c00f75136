#include "ui/tui/spare.h"

#include "ui/shutdown.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The shell watches the spare, so that has to stop when the copy does. */
static void suspend_with(pid_t copy)
{
    shutdown_suspend();
    kill(copy, SIGCONT);
}

/* Passes signals on until the copy ends, and returns its wait status. */
static int follow(pid_t copy, const sigset_t *signals)
{
    for (;;) {
        siginfo_t about;
        int number = sigwaitinfo(signals, &about), status;
        /* Ctrl-Z has reached the copy already, and must not stop it twice. */
        if (number > 0 && number != SIGCHLD && (number != SIGTSTP || about.si_code != SI_KERNEL))
            kill(copy, number);
        if (number != SIGCHLD || waitpid(copy, &status, WNOHANG | WUNTRACED) != copy)
            continue;
        if (!WIFSTOPPED(status))
            return status;
        if (WSTOPSIG(status) != SIGSTOP)
            suspend_with(copy);
    }
}

/* Under a control group, the kernel may kill the copy before any allocation fails. */
static void end_unless_exhausted(int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) != EXIT_EXHAUSTED)
        _exit(WEXITSTATUS(status));
    if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGKILL)
        return;
    sigset_t handled = shutdown_signals();
    if (sigismember(&handled, WTERMSIG(status)))
        shutdown_guard_terminal(NULL);
    shutdown_by_signal(WTERMSIG(status));
}

unsigned spare_stand_by(void)
{
    sigset_t signals = shutdown_signals(), before;
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTSTP);
    sigaddset(&signals, SIGWINCH);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    unsigned lost = 0;
    pid_t spare = getpid(), copy;
    for (; (copy = fork()) > 0; lost++)
        end_unless_exhausted(follow(copy, &signals));
    if (!copy) {
        shutdown_rely_on_spare(true);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != spare)
            shutdown_by_signal(SIGTERM);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return lost;
}
