/* The files that some paths lead to: directories are listed, and no content is there twice. */
#pragma once

#include "base/dict.h"
#include "base/path.h"
#include "base/work.h"

typedef struct {
    const char *path;
    bool found;         /* in a directory, where other files may lie too */
    bool regular;       /* so it can be read more than once */
    uint64_t size;      /* on disk */
    const char *reason; /* why it is left out, or NULL */
    bool harmless;      /* leaving it out loses no record */
} Input;

typedef struct {
    Input *at;
    size_t count, room;
    Dict known; /* files and directories, since several names may lead to one */
    Arena arena;
} Inputs;

/* Fails if a directory that the user named cannot be listed. */
USE_RESULT bool inputs_add(Inputs *inputs, const char *path, Error *error);
void inputs_free(Inputs *inputs);

static inline void input_leave_out(Input *input, const char *reason, bool harmless)
{
    input->reason = reason;
    input->harmless = harmless;
}
