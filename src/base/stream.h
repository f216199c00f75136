/* Structures as bytes that hold no address, and back again.
 *
 * One function passes a structure through a stream, and serves for both ways: it passes the
 * structure's own bytes, and then what each of its pointers leads to. Writing changes nothing.
 * Reading sets every pointer anew, so the result can be freed as usual even after a failure. */
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer *output; /* NULL while reading */
    Text input;     /* what is left of it */
    bool failed;    /* from then on, all that is read is zeros */
} Stream;

static inline bool stream_reads(const Stream *stream)
{
    return !stream->output;
}

/* Fails unless what was read meets the condition. Returns whether all is well so far. */
bool stream_require(Stream *stream, bool condition);

void stream_bytes(Stream *stream, void *at, size_t size);
#define STREAM(stream, value) stream_bytes(stream, (void *)&(value), sizeof(value))

/* Each of these returns what it has read, or what it was given to write. */

uint64_t stream_number(Stream *stream, uint64_t number);
/* The number of things that follow, of which each takes at least `size` bytes. */
size_t stream_count(Stream *stream, size_t count, size_t size);
/* Passes the count too. What is read is a copy, which the caller frees; or NULL if it is empty. */
void *stream_items(Stream *stream, void *at, size_t *count, size_t size);

#define STREAM_ARRAY(stream, array) \
    do { \
        (array).at = stream_items(stream, (void *)(array).at, &(array).count, sizeof *(array).at); \
        (array).room = stream_reads(stream) ? (array).count : (array).room; \
    } while (false)

/* What these read stays in the input. It has a terminator, and is aligned for any number. */
void stream_text(Stream *stream, Text *text);
void stream_string(Stream *stream, const char **string);
