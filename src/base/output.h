/* Where results go. A file appears whole or not at all. */
#pragma once

#include "base/buffer.h"
#include "base/codecs.h"
#include "base/destination.h"

typedef struct {
    int file; /* -1 collects everything in `pending` */
    const char *name;
    Buffer pending;      /* writers append here and call output_drain */
    Error error;         /* the first failure; later writes are dropped */
    bool replaces_input; /* so that must not have changed, and this must be on the disk */
    Work *work;
    const Coder *encoder; /* NULL unless it is compressed */
    void *encoding;
    Buffer encoded;
    Buffer held; /* see write_bytes */
    Destination destination;
    char temporary[PATH_MAX]; /* empty unless there is a file to rename or remove */
} Output;

#define OUTPUT_TO_MEMORY ((Output){.file = -1})

/* NULL or "-" is standard output. A name that ends as a codec's does is compressed with it. A pipe
 * is waited for until the work, if any, is stopped. */
USE_RESULT bool output_open(Output *output, const char *path, Work *work, Error *error);
void output_write(Output *output, Text text);
/* Writes what is pending once there is enough of it. */
void output_drain(Output *output);
/* Puts everything on disk, still under the temporary name. */
USE_RESULT bool output_flush(Output *output, Error *error);
USE_RESULT bool output_commit(Output *output, Error *error);
/* Removes what was not committed. */
void output_close(Output *output);

/* Appends piece number `piece` to `into`. */
typedef void OutputPiece(void *context, size_t piece, size_t worker, Buffer *into);
/* Makes the pieces on all threads and writes them in order. A stop is a failure. */
void output_pieces(Output *output, Work *work, size_t count, OutputPiece *make, void *context);
