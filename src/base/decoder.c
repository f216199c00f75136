#include "base/decoder.h"

#include "base/descriptor.h"

#include <stdio.h>

enum { INPUT_BYTES = 128 << 10 };

struct Decoder {
    const Codec *codec;
    void *state;
    int file;
    Work *work;
    Transfer transfer;
    bool between_members, ended, cut;
    char damage[80];
    uint64_t consumed;
    char input[];
};

Decoder *decoder_new(const Codec *codec, int file, Text start, Work *work)
{
    Decoder *decoder = memory_zeroed(1, sizeof *decoder + MAX(start.size, INPUT_BYTES));
    decoder->codec = codec;
    decoder->state = codec->decoder.begin();
    decoder->file = file;
    decoder->work = work;
    decoder->transfer.input = (Text){memcpy(decoder->input, start.at, start.size), start.size};
    decoder->consumed = start.size;
    return decoder;
}

void decoder_free(Decoder *decoder)
{
    if (decoder)
        decoder->codec->decoder.end(decoder->state);
    free(decoder);
}

static bool refill(Decoder *decoder)
{
    ssize_t got = descriptor_read(decoder->file, decoder->input, INPUT_BYTES, decoder->work);
    decoder->transfer.input = (Text){decoder->input, (size_t)MAX(got, 0)};
    decoder->transfer.last = got == 0;
    decoder->consumed += decoder->transfer.input.size;
    return got >= 0;
}

static void end_early(Decoder *decoder, const char *damage, bool cut)
{
    decoder->ended = true;
    decoder->cut = cut;
    snprintf(decoder->damage, sizeof decoder->damage, "the %s %s", decoder->codec->name, damage);
}

/* Zeros after a member are padding, as on a tape. Anything else must be another member. */
static void skip_padding(Decoder *decoder)
{
    Text *input = &decoder->transfer.input;
    while (input->size && !input->at[0])
        *input = text_after(*input, 1);
    decoder->between_members = !input->size;
    decoder->ended = decoder->transfer.last;
}

static void decode(Decoder *decoder)
{
    Transfer *transfer = &decoder->transfer;
    size_t room = transfer->room;
    CoderStatus status = decoder->codec->decoder.step(decoder->state, transfer);
    decoder->between_members = status == CODER_END;
    if (status == CODER_WRONG_CHECKSUM)
        end_early(decoder, "checksum is wrong, so some records may be altered",
                  transfer->input.size > 0);
    else if (status == CODER_DAMAGED)
        end_early(decoder, "stream is damaged here, and the rest is cut off", true);
    else if (status == CODER_MORE && transfer->last && room == transfer->room)
        end_early(decoder, "stream is cut here", true);
}

ssize_t decoder_read(Decoder *decoder, char *into, size_t size)
{
    Transfer *transfer = &decoder->transfer;
    transfer->output = into;
    transfer->room = size;
    /* It returns what it has before it waits for more, so that a stop loses nothing. */
    while (transfer->room == size && !decoder->ended) {
        if (!transfer->input.size && !transfer->last && !refill(decoder))
            return -1;
        (decoder->between_members ? skip_padding : decode)(decoder);
    }
    return (ssize_t)(size - transfer->room);
}

const char *decoder_damage(const Decoder *decoder)
{
    return decoder->damage[0] ? decoder->damage : NULL;
}

bool decoder_ends_early(const Decoder *decoder)
{
    return decoder->cut;
}

uint64_t decoder_consumed(const Decoder *decoder)
{
    return decoder->consumed;
}
