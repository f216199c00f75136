/* Long work on another thread. Meanwhile the main thread only shows progress and reads keys, and
 * touches neither the trace nor the panes. */
#pragma once

#include "ui/tui/browser.h"

/* The order matters: from JOB_INTERRUPTIBLE on any key stops a job, and from JOB_BACKGROUND on
 * keys are read at once. */
typedef enum {
    JOB_SHOWN,         /* shows progress, and Esc stops it */
    JOB_LOADING,       /* the same, counted in bytes */
    JOB_WRITING,       /* the same as the first, but one q waits for the file */
    JOB_INTERRUPTIBLE, /* any key stops it */
    JOB_BACKGROUND,    /* the same, and after Esc it is not started again by itself */
    JOB_UNSEEN,        /* any key stops it, and it never shows */
} JobKind;

/* Returns false if it was stopped. If the user quits and it does not stop at once, the program
 * ends here. */
bool job_run(Browser *browser, JobKind kind, const char *title,
             void (*run)(Browser *browser, void *context), void *context);
