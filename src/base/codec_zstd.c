/* zstd, through libzstd if the build has it. */
#include "base/codec.h"

#ifdef WITH_libzstd

#include <zstd.h>
#include <zstd_errors.h>

static CoderStatus status_of(size_t result)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        memory_exhausted();
    if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
        return CODER_WRONG_CHECKSUM;
    return ZSTD_isError(result) ? CODER_DAMAGED : result ? CODER_MORE : CODER_END;
}

static void *begin_decoding(void)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        memory_exhausted();
    /* Large traces are often packed with --long, whose window is past the default limit. */
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return context;
}

static CoderStatus decode(void *state, Transfer *transfer)
{
    ZSTD_inBuffer in = {transfer->input.at, transfer->input.size, 0};
    ZSTD_outBuffer out = {transfer->output, transfer->room, 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    transfer_advance(transfer, in.size - in.pos, out.size - out.pos);
    return status_of(result);
}

static void end_decoding(void *state)
{
    ZSTD_freeDCtx(state);
}

static void *begin_encoding(void)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        memory_exhausted();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    return context;
}

static CoderStatus encode(void *state, Transfer *transfer)
{
    ZSTD_inBuffer in = {transfer->input.at, transfer->input.size, 0};
    ZSTD_outBuffer out = {transfer->output, transfer->room, 0};
    CoderStatus status = status_of(
        ZSTD_compressStream2(state, &out, &in, transfer->last ? ZSTD_e_end : ZSTD_e_continue));
    transfer_advance(transfer, in.size - in.pos, out.size - out.pos);
    return status == CODER_END && !transfer->last ? CODER_MORE : status;
}

static void end_encoding(void *state)
{
    ZSTD_freeCCtx(state);
}

#endif

/* pzstd begins with a frame that decoders skip. */
static bool probe(Text head)
{
    return text_starts(head, "\x28\xb5\x2f\xfd") || text_starts(head, "\x50\x2a\x4d\x18");
}

const Codec ZSTD_CODEC = {
    .name = "zstd",
    .extension = ".zst",
    .library = "libzstd",
    .probe = probe,
#ifdef WITH_libzstd
    .decoder = {begin_decoding, decode, end_decoding},
    .encoder = {begin_encoding, encode, end_encoding},
#endif
};
