/* The traces that the command line names, loaded as its options say. */
#pragma once

#include "ui/cli/options.h"

typedef struct {
    const Options *options;
    Request request, kept; /* those of the options, parsed */
    Arena arena;           /* for them */
    Work work;
    Trace *trace; /* in a comparison, the one of `runs` that is shown */
    Runs runs;
    const char *index_directory; /* NULL keeps index files beside their traces */
    Paths remarks;               /* on index files that were passed over */
} Session;

/* Checks all that can be checked before a long load. Only a session that began needs ending. */
USE_RESULT bool session_begin(Session *session, const Options *options, Error *error);
/* How the options say to read, but for --only. */
LoadOptions session_load_options(const Session *session);
USE_RESULT bool session_load(Session *session, Error *error);
/* Whether an index file would have spared its load. */
bool session_could_be_indexed(const Session *session);
/* Starts the program again if an index file that is in use has been overwritten. */
void session_watch_indexes(const Session *session);
void session_end(Session *session);
/* It is still to be opened. */
Scope session_scope(Session *session, const Request *request, Error *error);
/* Fails if the path is one of the files that were read. */
USE_RESULT bool session_protect(const Session *session, const char *path, Error *error);
