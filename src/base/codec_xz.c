/* xz, through liblzma if the build has it. */
#include "base/codec.h"

#ifdef WITH_liblzma

#include <lzma.h>

/* The usual level writes only a few megabytes a second. */
enum { LEVEL = 1 };

static CoderStatus run(lzma_stream *stream, Transfer *transfer, lzma_action action)
{
    stream->next_in = (const uint8_t *)transfer->input.at;
    stream->avail_in = transfer->input.size;
    stream->next_out = (uint8_t *)transfer->output;
    stream->avail_out = transfer->room;
    lzma_ret result = lzma_code(stream, action);
    transfer_advance(transfer, stream->avail_in, stream->avail_out);
    if (result == LZMA_MEM_ERROR)
        memory_exhausted();
    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return CODER_MORE;
    return result == LZMA_STREAM_END ? CODER_END : CODER_DAMAGED;
}

static void begin_member(lzma_stream *stream)
{
    if (lzma_stream_decoder(stream, UINT64_MAX, 0) != LZMA_OK)
        memory_exhausted();
}

static void *begin_decoding(void)
{
    lzma_stream *stream = NEW(lzma_stream, 1);
    begin_member(stream);
    return stream;
}

static CoderStatus decode(void *state, Transfer *transfer)
{
    CoderStatus status = run(state, transfer, LZMA_RUN);
    if (status == CODER_END)
        begin_member(state);
    return status;
}

static void *begin_encoding(void)
{
    lzma_stream *stream = NEW(lzma_stream, 1);
    if (lzma_easy_encoder(stream, LEVEL, LZMA_CHECK_CRC64) != LZMA_OK)
        memory_exhausted();
    return stream;
}

static CoderStatus encode(void *state, Transfer *transfer)
{
    return run(state, transfer, transfer->last ? LZMA_FINISH : LZMA_RUN);
}

static void end(void *state)
{
    lzma_end(state);
    free(state);
}

#endif

static bool probe(Text head)
{
    return text_starts(head, "\3757zXZ");
}

const Codec XZ_CODEC = {
    .name = "xz",
    .extension = ".xz",
    .library = "liblzma",
    .probe = probe,
#ifdef WITH_liblzma
    .decoder = {begin_decoding, decode, end},
    .encoder = {begin_encoding, encode, end},
#endif
};
