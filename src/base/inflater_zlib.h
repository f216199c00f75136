/* The part of ISA-L that inflater.c uses, on top of zlib, for builds that have no ISA-L. */
#pragma once

#include "base/memory.h"

#include <zlib.h>

enum { ISAL_GZIP = 1 };
enum { ISAL_BLOCK_CODED, ISAL_BLOCK_FINISH };
enum { ISAL_DECOMP_OK = 0, ISAL_INVALID_BLOCK = -1, ISAL_INCORRECT_CHECKSUM = -6 };

struct inflate_state {
    uint8_t *next_in, *next_out;
    uint32_t avail_in, avail_out;
    int crc_flag, block_state;
    z_stream stream;
    /* ISA-L's state needs no call to free it, so zlib's memory lies in here too. */
    size_t used;
    max_align_t pool[(128 << 10) / sizeof(max_align_t)];
};

static inline void *zlib_allocate(void *context, unsigned count, unsigned size)
{
    struct inflate_state *state = context;
    size_t first = state->used;
    state->used += (size_t)count * size / sizeof(max_align_t) + 1;
    return state->used <= COUNT(state->pool) ? &state->pool[first] : NULL;
}

static inline void zlib_keep(void *unused, void *memory)
{
    (void)unused, (void)memory;
}

static inline void isal_inflate_init(struct inflate_state *state)
{
    enum { GZIP_WRAPPER = 16 };
    state->stream = (z_stream){.zalloc = zlib_allocate, .zfree = zlib_keep, .opaque = state};
    state->block_state = ISAL_BLOCK_CODED;
    state->used = 0;
    if (inflateInit2(&state->stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        memory_exhausted();
}

static inline void isal_inflate_reset(struct inflate_state *state)
{
    inflateReset(&state->stream);
    state->block_state = ISAL_BLOCK_CODED;
}

static inline int isal_inflate(struct inflate_state *state)
{
    z_stream *stream = &state->stream;
    stream->next_in = state->next_in, stream->avail_in = state->avail_in;
    stream->next_out = state->next_out, stream->avail_out = state->avail_out;
    int status = inflate(stream, Z_NO_FLUSH);
    state->next_in = stream->next_in, state->avail_in = stream->avail_in;
    state->next_out = stream->next_out, state->avail_out = stream->avail_out;
    if (status == Z_STREAM_END)
        state->block_state = ISAL_BLOCK_FINISH;
    if (status >= 0 || status == Z_BUF_ERROR)
        return ISAL_DECOMP_OK;
    /* Only its message tells a wrong trailer from other damage. */
    bool trailer = stream->msg && (strcmp(stream->msg, "incorrect data check") == 0 ||
                                   strcmp(stream->msg, "incorrect length check") == 0);
    return trailer ? ISAL_INCORRECT_CHECKSUM : ISAL_INVALID_BLOCK;
}
