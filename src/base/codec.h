/* The kinds of compression that files are read and written in, behind one interface. */
#pragma once

#include "base/path.h"

/* What is left to take, and where the next bytes go. A step advances both. */
typedef struct {
    Text input;
    char *output;
    size_t room;
    bool last; /* no input follows this */
} Transfer;

typedef enum {
    CODER_MORE, /* it wants more input or more room */
    CODER_END,  /* of a member; a decoder is then ready for another */
    CODER_DAMAGED,
    CODER_WRONG_CHECKSUM,
} CoderStatus;

/* One direction of a library. All hooks are NULL if the build lacks that library. */
typedef struct {
    void *(*begin)(void);
    CoderStatus (*step)(void *state, Transfer *transfer);
    void (*end)(void *state);
} Coder;

typedef struct {
    const char *name, *extension, *library;
    bool (*probe)(Text head);
    Coder decoder, encoder;
} Codec;

extern const Codec GZIP_CODEC, ZSTD_CODEC, XZ_CODEC;

/* For a step that has left so many bytes of input and of room. */
static inline void transfer_advance(Transfer *transfer, size_t input_left, size_t room_left)
{
    transfer->input = text_after(transfer->input, transfer->input.size - input_left);
    transfer->output += transfer->room - room_left;
    transfer->room = room_left;
}
