/* Numbers in 1 to 9 bytes. The trailing zeros of the first byte give the length, so neither
 * direction loops. Both touch up to VARINT_ROOM bytes. */
#pragma once

#include "base/buffer.h"

enum { VARINT_ROOM = 9 };

static inline char *varint_put(char *at, uint64_t value)
{
    if (RARELY(value >> 56)) {
        *at = 0;
        store64(at + 1, value);
        return at + 9;
    }
    unsigned more = (unsigned)(63 - __builtin_clzll(value | 1)) * 37 >> 8; /* divides by 7 */
    store64(at, (value * 2 + 1) << more);
    return at + more + 1;
}

static inline uint64_t varint_take(const char **at)
{
    uint64_t word = load64(*at);
    if (RARELY(!(word & 0xff))) {
        *at += 9;
        return load64(*at - 8);
    }
    unsigned size = (unsigned)__builtin_ctzll(word) + 1;
    *at += size;
    return word << (64 - 8 * size) >> (64 - 7 * size);
}

static inline const char *varints_skip(const char *at, size_t count)
{
    /* With 0x100, gcc writes to a byte of the register, which is slower. */
    while (count--)
        at += 1 + (size_t)__builtin_ctzll((uint8_t)*at | ~(uint64_t)0xff);
    return at;
}

static inline void varint_add(Buffer *buffer, uint64_t value)
{
    char *at = buffer_room(buffer, VARINT_ROOM);
    buffer->count += (size_t)(varint_put(at, value) - at);
}

static inline void varint_add_text(Buffer *buffer, Text text)
{
    varint_add(buffer, text.size);
    buffer_add(buffer, text);
}

static inline Text varint_take_text(const char **at)
{
    size_t size = varint_take(at);
    *at += size;
    return (Text){*at - size, size};
}

/* Keeps small negative numbers small. */
static inline int64_t zigzag(int64_t value)
{
    return (int64_t)((uint64_t)value << 1 ^ (uint64_t)(value >> 63));
}

static inline int64_t unzigzag(int64_t value)
{
    return (int64_t)((uint64_t)value >> 1 ^ -((uint64_t)value & 1));
}
