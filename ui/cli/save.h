/* Writes a view or the selection to a file or to standard output, for the command line and the
 * browser alike. */
#pragma once

#include "ui/cli/medium.h"
#include "ui/cli/session.h"

/* The look of printed output, which is plain unless it goes to a terminal. */
Look save_look(const Options *options, bool terminal);

/* `path` may be NULL. A writer needs no view or table. Fails into export->scope->error. */
USE_RESULT bool save(const Session *session, Export *export, Medium medium, const char *path);
