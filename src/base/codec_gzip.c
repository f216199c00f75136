/* gzip, through ISA-L or through zlib, whichever the build has. */
#include "base/codec.h"

#ifdef INFLATE_WITH_ZLIB

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS, LEVEL = 3, MEMORY_LEVEL = 8 };

static int run(z_stream *stream, Transfer *transfer, int (*code)(z_stream *, int), int flush)
{
    stream->next_in = (const Bytef *)transfer->input.at;
    stream->avail_in = (uInt)transfer->input.size;
    stream->next_out = (Bytef *)transfer->output;
    stream->avail_out = (uInt)transfer->room;
    int status = code(stream, flush);
    transfer_advance(transfer, stream->avail_in, stream->avail_out);
    if (status == Z_MEM_ERROR)
        memory_exhausted();
    return status;
}

static void *begin_decoding(void)
{
    z_stream *stream = NEW(z_stream, 1);
    if (inflateInit2(stream, GZIP_WINDOW) != Z_OK)
        memory_exhausted();
    return stream;
}

static CoderStatus decode(void *state, Transfer *transfer)
{
    z_stream *stream = state;
    int status = run(stream, transfer, inflate, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
        inflateReset(stream);
        return CODER_END;
    }
    if (status == Z_OK || status == Z_BUF_ERROR)
        return CODER_MORE;
    /* Only its message tells a wrong trailer from other damage. */
    Text message = text_of(stream->msg);
    return text_is(message, "incorrect data check") || text_is(message, "incorrect length check")
               ? CODER_WRONG_CHECKSUM
               : CODER_DAMAGED;
}

static void end_decoding(void *state)
{
    inflateEnd(state);
    free(state);
}

static void *begin_encoding(void)
{
    z_stream *stream = NEW(z_stream, 1);
    if (deflateInit2(stream, LEVEL, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        memory_exhausted();
    return stream;
}

static CoderStatus encode(void *state, Transfer *transfer)
{
    int status = run(state, transfer, deflate, transfer->last ? Z_FINISH : Z_NO_FLUSH);
    return status == Z_STREAM_END ? CODER_END : CODER_MORE;
}

static void end_encoding(void *state)
{
    deflateEnd(state);
    free(state);
}

#else

#include <isa-l/igzip_lib.h>

typedef struct {
    struct inflate_state stream;
    struct isal_gzip_header header;
    bool in_header;
} Inflater;

static void begin_member(Inflater *inflater)
{
    isal_inflate_init(&inflater->stream);
    isal_gzip_header_init(&inflater->header);
    inflater->stream.crc_flag = ISAL_GZIP;
    inflater->in_header = true;
}

static void *begin_decoding(void)
{
    Inflater *inflater = NEW(Inflater, 1);
    begin_member(inflater);
    return inflater;
}

static CoderStatus decode(void *state, Transfer *transfer)
{
    Inflater *inflater = state;
    struct inflate_state *stream = &inflater->stream;
    stream->next_in = (uint8_t *)transfer->input.at;
    stream->avail_in = (uint32_t)transfer->input.size;
    stream->next_out = (uint8_t *)transfer->output;
    stream->avail_out = (uint32_t)transfer->room;
    /* isal_inflate can read the header too, but forgets its flags if it comes in two pieces. */
    int status = inflater->in_header ? isal_read_gzip_header(stream, &inflater->header) : 0;
    inflater->in_header = status != ISAL_DECOMP_OK;
    if (!inflater->in_header)
        status = isal_inflate(stream);
    transfer_advance(transfer, stream->avail_in, stream->avail_out);
    if (status < 0)
        return status == ISAL_INCORRECT_CHECKSUM && !inflater->in_header ? CODER_WRONG_CHECKSUM
                                                                         : CODER_DAMAGED;
    if (stream->block_state != ISAL_BLOCK_FINISH)
        return CODER_MORE;
    begin_member(inflater);
    return CODER_END;
}

static void end_decoding(void *state)
{
    free(state);
}

typedef struct {
    struct isal_zstream stream;
    uint8_t scratch[ISAL_DEF_LVL2_DEFAULT];
} Deflater;

static void *begin_encoding(void)
{
    Deflater *deflater = NEW(Deflater, 1);
    isal_deflate_init(&deflater->stream);
    deflater->stream.gzip_flag = IGZIP_GZIP;
    deflater->stream.level = 2;
    deflater->stream.level_buf = deflater->scratch;
    deflater->stream.level_buf_size = sizeof deflater->scratch;
    return deflater;
}

static CoderStatus encode(void *state, Transfer *transfer)
{
    struct isal_zstream *stream = &((Deflater *)state)->stream;
    stream->next_in = (uint8_t *)transfer->input.at;
    stream->avail_in = (uint32_t)transfer->input.size;
    stream->next_out = (uint8_t *)transfer->output;
    stream->avail_out = (uint32_t)transfer->room;
    stream->end_of_stream = transfer->last;
    int status = isal_deflate(stream);
    transfer_advance(transfer, stream->avail_in, stream->avail_out);
    if (status != COMP_OK)
        return CODER_DAMAGED;
    return stream->internal_state.state == ZSTATE_END ? CODER_END : CODER_MORE;
}

static void end_encoding(void *state)
{
    free(state);
}

#endif

static bool probe(Text head)
{
    return text_starts(head, "\x1f\x8b");
}

const Codec GZIP_CODEC = {
    .name = "gzip",
    .extension = ".gz",
    .probe = probe,
    .decoder = {begin_decoding, decode, end_decoding},
    .encoder = {begin_encoding, encode, end_encoding},
};
