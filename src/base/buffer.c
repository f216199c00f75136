#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

const char *buffer_terminated(Buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->at;
}

void buffer_repeat(Buffer *buffer, char byte, size_t count)
{
    memset(buffer_room(buffer, count), byte, count);
    buffer->count += count;
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        int written = vsnprintf(buffer_room(buffer, room), room, format, arguments);
        va_end(arguments);
        size_t size = (size_t)MAX(written, 0);
        if (size < room) {
            buffer->count += size;
            return;
        }
        room = size + 1;
    }
}

void buffer_free(Buffer *buffer)
{
    free(buffer->at);
    *buffer = (Buffer){0};
}
