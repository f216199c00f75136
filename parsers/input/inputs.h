/* The files that some paths lead to: directories are listed, and no content is there twice. */
#pragma once

#include "base/path.h"
#include "parsers/format.h"

/* Whether leaving a file out may lose records of the run. */
typedef enum { LOSS_NONE, LOSS_IF_NAMED_ALIKE, LOSS_POSSIBLE } Loss;

typedef struct {
    const char *path;
    bool found;         /* in a directory, where other files may lie too */
    bool regular;       /* so it can be read more than once */
    uint64_t size;      /* on disk */
    const char *reason; /* why it is left out, or NULL */
    Loss loss;
    const Format *format; /* if that opens it itself, by way of Format.read_path */
} Input;

typedef struct {
    Input *at;
    size_t count, room;
    Dict known; /* files and directories, since several names may lead to one */
    Arena arena;
    const Format *const *formats; /* those that open their own files find them in directories */
    const char *asked;            /* the name of the only format to read, or NULL */
    const char *title;            /* see Trace.title; inputs_list sets it */
} Inputs;

/* The path that is read for one that the user gave, and the format that says so or NULL. */
const char *inputs_locate(const Format *const *formats, const char *path, const Format **format,
                          Arena *arena);
/* Adds all that the user gave. Index files are passed over, since a pattern may bring them along.
 */
USE_RESULT bool inputs_list(Inputs *inputs, const Paths *paths, Error *error);

/* Fails if a directory that the user named cannot be listed. */
USE_RESULT bool inputs_add(Inputs *inputs, const char *path, Error *error);
/* Adds a path that the format will open itself. */
USE_RESULT bool inputs_add_whole(Inputs *inputs, const char *path, const Format *format,
                                 Error *error);
/* Names those that are left out in the trace. Unless `is_whole` says that one file held the whole
 * run, those that may be parts of it are problems. */
void inputs_report(const Inputs *inputs, Trace *trace, bool is_whole);
void inputs_free(Inputs *inputs);

static inline void input_leave_out(Input *input, const char *reason, Loss loss)
{
    input->reason = reason;
    input->loss = loss;
}
