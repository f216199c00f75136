/* What an index file was made from, and whether that is still so. */
#pragma once

#include "base/path.h"
#include "base/stream.h"
#include "trace/trace.h"

/* What changes whenever a file does. No user can set the second time, so not even a copy that keeps
 * the times passes for the original. It is all zeros for a file that is not there. */
typedef struct {
    int64_t size;
    struct timespec modified, changed;
} Stamp;

typedef struct {
    const char *path;
    Stamp stamp;
    bool by_name; /* it is not read, and has no stamp */
} StampedFile;

/* What a load begins with. */
typedef struct {
    Text options;              /* those that change the trace: a line each, name first */
    const char *title;         /* see Trace.title */
    ARRAY(StampedFile) inputs; /* all that were named or found */
    Text real_paths;           /* of those, if the format takes facts from a file's path */
} Provenance;

void provenance_add(Provenance *provenance, const char *path);
/* Waits until a further change to an input would give it another stamp. */
void provenance_let_settle(const Provenance *provenance);
/* One of the trace's files that is not as it was when the load began, or NULL. That time is by
 * the file system's clock. */
const char *provenance_changed(const Provenance *provenance, const Trace *trace,
                               struct timespec begun);

/* Also stamps the files that the load came upon by itself. */
void provenance_write(const Provenance *provenance, const Trace *trace, Stream *stream);
/* Fails unless the trace, from the same index file, is what a load would now give. It then has its
 * paths as the user now spells them. The message is a clause, such as "run.pcf has changed". */
USE_RESULT bool provenance_check(const Provenance *now, Trace *trace, Stream *stream, Error *error);
