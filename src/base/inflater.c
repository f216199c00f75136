#include "base/inflater.h"

#ifdef INFLATE_WITH_ZLIB
#include "base/inflater_zlib.h"
#else
#include <isa-l/igzip_lib.h>
#endif

#include <errno.h>
#include <unistd.h>

enum { INPUT_BYTES = 128 << 10 };

struct Inflater {
    struct inflate_state state;
    int file;
    bool ended;
    const char *damage;
    uint64_t consumed;
    uint8_t input[];
};

Inflater *inflater_new(int file, Text start)
{
    Inflater *inflater = memory_zeroed(1, sizeof *inflater + MAX(start.size, INPUT_BYTES));
    isal_inflate_init(&inflater->state);
    memcpy(inflater->input, start.at, start.size);
    inflater->state.crc_flag = ISAL_GZIP;
    inflater->state.next_in = inflater->input;
    inflater->state.avail_in = (uint32_t)start.size;
    inflater->consumed = start.size;
    inflater->file = file;
    return inflater;
}

static bool refill(Inflater *inflater)
{
    ssize_t got = TEMP_FAILURE_RETRY(read(inflater->file, inflater->input, INPUT_BYTES));
    inflater->state.next_in = inflater->input;
    inflater->state.avail_in = (uint32_t)MAX(got, 0);
    inflater->consumed += inflater->state.avail_in;
    return got >= 0;
}

static void end_early(Inflater *inflater, const char *damage)
{
    inflater->ended = true;
    inflater->damage = damage;
}

/* Zeros after a member are padding, as on a tape. Anything else must be another member. */
static void begin_next_member(Inflater *inflater)
{
    struct inflate_state *state = &inflater->state;
    inflater->ended = !state->avail_in;
    for (; state->avail_in && !*state->next_in; state->avail_in--)
        state->next_in++;
    if (state->avail_in) {
        isal_inflate_reset(state);
        state->crc_flag = ISAL_GZIP;
    }
}

ssize_t inflater_read(Inflater *inflater, char *into, size_t size)
{
    struct inflate_state *state = &inflater->state;
    state->next_out = (uint8_t *)into;
    state->avail_out = (uint32_t)size;
    while (state->avail_out && !inflater->ended) {
        if (!state->avail_in && !refill(inflater))
            return -1;
        if (state->block_state == ISAL_BLOCK_FINISH) {
            begin_next_member(inflater);
            continue;
        }
        bool starved = !state->avail_in;
        uint32_t room = state->avail_out;
        int status = isal_inflate(state);
        if (status == ISAL_INCORRECT_CHECKSUM)
            end_early(inflater, "the gzip checksum is wrong, so some records may be altered");
        else if (status < 0)
            end_early(inflater, "the gzip stream is damaged here, and the rest is cut off");
        else if (starved && room == state->avail_out && state->block_state != ISAL_BLOCK_FINISH)
            end_early(inflater, "the gzip stream is cut here");
    }
    return (ssize_t)(size - state->avail_out);
}

const char *inflater_damage(const Inflater *inflater)
{
    return inflater->damage;
}

uint64_t inflater_consumed(const Inflater *inflater)
{
    return inflater->consumed;
}
