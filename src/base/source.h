/* The bytes of a file, a compressed file or a pipe, handed to any number of threads as blocks of
 * whole lines, or of whole records of another kind. */
#pragma once

#include "base/buffer.h"
#include "base/decoder.h"

#include <pthread.h>

enum { LINE_LIMIT = 64 << 20, SOURCE_BLOCK_BYTES = 256 << 10 };

typedef struct {
    Text text;          /* padded for the scanner; lines end with a newline */
    uint64_t index;     /* blocks are numbered without gaps; some may be empty */
    uint64_t offset;    /* of the text, after any decompression */
    bool lacks_newline; /* the last newline is ours: the input ends without one */
    Error error;        /* if set, the text is empty and the input cannot be read further */
    Buffer storage;
} SourceBlock;

/* How many bytes at the start of the text are whole records; 0 if it needs more. It is given all
 * that follows the last block, on one thread at a time and in order. */
typedef size_t SourceSplitter(void *context, Text text);

typedef struct {
    const char *path;
    Text head;     /* the first bytes, for recognising the format */
    uint64_t size; /* on disk; 0 for a pipe */
    size_t block_bytes;
    size_t mark_bytes;         /* of a byte-order mark, which is left out of head and blocks */
    bool seekable;             /* a plain file, in which a block's offset can be read again */
    bool cuts_anywhere;        /* blocks end after so many bytes; set before any is taken */
    bool stopped;              /* the work was stopped before the end */
    bool is_optional;          /* after a stop, not even its first block is handed out */
    _Atomic uint64_t consumed; /* of `size` */

    int file;
    Work *work;
    Decoder *decoder;
    SourceSplitter *split;
    void *split_context;
    Buffer first, carried;
    pthread_mutex_t lock;
    uint64_t next_index, next_offset;
    bool ended;
} Source;

/* "-" is standard input. The source ends early once the work, if any, is stopped. It must be closed
 * even if this fails. */
USE_RESULT bool source_open(Source *source, const char *path, Work *work, Error *error);
/* What was found wrong with a compressed stream so far, or NULL. */
const char *source_damage(const Source *source);
/* Whether it is known to have ended before the end of its content. */
bool source_ends_early(const Source *source);
/* Lengthens the head, before any block is taken. Returns false once that is no longer possible. */
bool source_look_further(Source *source);
/* Ends blocks where `split` says and not at newlines. Call it before any block is taken. What is
 * left at the end is the last block, and no newline is added to it. */
void source_split_with(Source *source, SourceSplitter *split, void *context);
/* Returns false at the end, and leaves the number of blocks in block->index. */
bool source_next(Source *source, SourceBlock *block);
void source_close(Source *source);

static inline bool source_was_begun(const Source *source)
{
    return source->next_index > 0;
}

/* Appends all of a small file, ending with a newline. */
USE_RESULT bool source_read_all(Source *source, Buffer *all, Error *error);
