/* Writes a view or the selection to a file or to standard output, for the command line and the
 * browser alike. */
#pragma once

#include "export/export.h"
#include "ui/cli/session.h"

/* One of the two is set. */
typedef struct {
    const ExportFormat *format;
    const Writer *writer;
} Medium;

/* By name, else by the path's extension, else text. `converts` makes .json Chrome's. */
Medium save_medium(const char *name, const char *path, bool converts);
/* The file and its companions, which last as long as the arena. Returns how many. */
size_t save_paths(Medium medium, const char *path, Arena *arena, const char *paths[MOST_OUTPUTS]);
/* The look of printed output, which is plain unless it goes to a terminal. */
Look save_look(const Options *options, bool terminal);

/* `path` may be NULL. A writer needs no view or table. Fails into export->scope->error. */
USE_RESULT bool save(const Session *session, Export *export, Medium medium, const char *path);
