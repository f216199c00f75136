/* Writes a view or the selection to a file or to standard output, for the command line and the
 * browser alike. */
#pragma once

#include "ui/cli/file_format.h"
#include "ui/cli/session.h"

/* The display for printed output, which is plain unless it goes to a terminal. */
Display save_display(const Options *options, bool terminal);

/* `path` may be NULL. A writer needs no view or table. Fails into export->scope->error. */
USE_RESULT bool save_result(const Session *session, Export *export, FileFormat format,
                            const char *path);
