#include "base/stream.h"

enum { TEXT_ALIGNMENT = 8 };

bool stream_require(Stream *stream, bool condition)
{
    if (!condition) {
        stream->failed = true;
        stream->input.size = 0;
    }
    return !stream->failed;
}

/* NULL if there are not so many. */
static const char *take(Stream *stream, size_t size)
{
    if (!stream_require(stream, size <= stream->input.size))
        return NULL;
    const char *taken = stream->input.at;
    stream->input = text_after(stream->input, size);
    return taken;
}

void stream_bytes(Stream *stream, void *at, size_t size)
{
    if (!size)
        return;
    const char *taken = stream_reads(stream) ? take(stream, size) : NULL;
    if (!stream_reads(stream))
        buffer_add(stream->output, (Text){at, size});
    else if (taken)
        memcpy(at, taken, size);
    else
        memset(at, 0, size);
}

uint64_t stream_number(Stream *stream, uint64_t number)
{
    STREAM(stream, number);
    return number;
}

size_t stream_count(Stream *stream, size_t count, size_t size)
{
    count = stream_number(stream, count);
    return !stream_reads(stream) || stream_require(stream, count <= stream->input.size / size)
               ? count
               : 0;
}

void *stream_items(Stream *stream, void *at, size_t *count, size_t size)
{
    *count = stream_count(stream, *count, size);
    if (stream_reads(stream))
        at = *count ? memory_resize(NULL, *count, size) : NULL;
    stream_bytes(stream, at, *count * size);
    return at;
}

/* The input begins at an aligned address, so it needs the same padding as the output did. */
static void align(Stream *stream)
{
    if (stream_reads(stream))
        take(stream, -(uintptr_t)stream->input.at % TEXT_ALIGNMENT);
    else
        buffer_repeat(stream->output, '\0', -stream->output->count % TEXT_ALIGNMENT);
}

void stream_text(Stream *stream, Text *text)
{
    align(stream);
    size_t size = stream_count(stream, text->size, 1);
    if (stream_reads(stream)) {
        const char *at = take(stream, size + 1);
        *text = stream_require(stream, at && !at[size]) ? (Text){at, size} : TEXT("");
    } else {
        buffer_add(stream->output, *text);
        buffer_byte(stream->output, '\0');
    }
}

void stream_string(Stream *stream, const char **string)
{
    Text text = stream_reads(stream) ? TEXT("") : text_of(*string);
    bool exists = stream_number(stream, *string != NULL);
    stream_text(stream, &text);
    if (stream_reads(stream))
        *string = exists ? text.at : NULL;
}
