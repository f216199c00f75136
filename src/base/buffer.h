/* Bytes under construction. */
#pragma once

#include "base/text.h"

typedef ARRAY(char) Buffer;

/* Makes room and returns where the next byte goes. The caller adds to `count`. */
static inline char *buffer_room(Buffer *buffer, size_t size)
{
    RESERVE(*buffer, size);
    return buffer->at + buffer->count;
}

static inline void buffer_add(Buffer *buffer, Text text)
{
    if (text.size)
        memcpy(buffer_room(buffer, text.size), text.at, text.size);
    buffer->count += text.size;
}

static inline void buffer_byte(Buffer *buffer, char byte)
{
    *PUSH(*buffer) = byte;
}

static inline void buffer_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->at ? buffer->at : "", buffer->count};
}

/* Adds a terminator that is not counted. */
const char *buffer_terminated(Buffer *buffer);
void buffer_repeat(Buffer *buffer, char byte, size_t count);
PRINTF(2) void buffer_format(Buffer *buffer, const char *format, ...);
void buffer_free(Buffer *buffer);
