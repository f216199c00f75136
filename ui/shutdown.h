/* What has to be undone if the program ends suddenly: by a signal, or for lack of memory. */
#pragma once

#include "base/output.h"

#include <pthread.h>
#include <signal.h>

enum { EXIT_FOUND = 1, EXIT_USAGE = 2, EXIT_IO = 3 };
/* Only a spare process sees this one. */
enum { EXIT_EXHAUSTED = 75 };

void shutdown_prepare(void);
/* Ends with success. The thread is interrupted to do that itself, so that it can make no file after
 * the others are removed. */
_Noreturn void shutdown_in(pthread_t thread);
_Noreturn void shutdown_by_signal(int number);
/* Those that end the program in that way. */
sigset_t shutdown_signals(void);
/* While so, a lack of memory ends this process with EXIT_EXHAUSTED, silently, and leaves the
 * terminal as it is. */
void shutdown_rely_on_spare(bool relies);
/* Replaces the line that is printed when memory runs out. */
void shutdown_advise(const char *line);
/* If an index file that is in use turns out to be damaged, the program starts again with these
 * arguments. With NULL, as once its results are out, it fails instead. */
void shutdown_allow_restart(char *const *arguments);
/* The temporary files of these outputs are to be removed. NULL ends that. */
void shutdown_watch(Output *outputs, size_t count);
/* `restore` must be safe in a signal handler. NULL ends that. */
void shutdown_guard_terminal(void (*restore)(void));
/* Stops the process as Ctrl-Z does, until the shell continues it. SIGTSTP must be blocked. */
void shutdown_suspend(void);
