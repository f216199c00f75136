#include "parsers/otf2/read/framing.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is a row of chunks of one size. Each has a header and then records: a byte for the kind,
 * and mostly a length and so many bytes. Among events, a time and a list of attributes are records
 * that come before the event that they belong to. */
enum { END_OF_CHUNK, END_OF_BUFFER, END_OF_FILE, CHUNK_HEADER, TIME = 5, ATTRIBUTES };
enum { HEADER_BYTES = 18, BIG_ENDIAN_MARK = 0x23, LONG_LENGTH = 0xff };

/* Events that are one number have no length but the number's, and LONG_LENGTH is then "undefined".
 */
#define BARE_EVENTS \
    (1U << 12 | 1U << 13 | 1U << 16 | 1U << 17 | 1U << 20 | 1U << 21 | 1U << 24 | 7U << 28)

typedef enum { ENDS_CHUNK, ENDS_FILE, BREAKS_OFF } Ending;

typedef struct {
    bool of_events, is_big_endian;
    uint64_t records;
} Walk;

/* Takes the rest of a record of that kind. Returns false if it is not all there. */
static bool skip_record(const Walk *walk, uint8_t kind, Text *rest)
{
    uint64_t length = 8;
    if (!walk->of_events || kind != TIME) {
        if (!rest->size)
            return false;
        length = (uint8_t)rest->at[0];
        *rest = text_after(*rest, 1);
    }
    if (length == LONG_LENGTH && walk->of_events && kind < 32 && BARE_EVENTS >> kind & 1) {
        length = 0;
    } else if (length == LONG_LENGTH) {
        if (rest->size < 8)
            return false;
        length = walk->is_big_endian ? __builtin_bswap64(load64(rest->at)) : load64(rest->at);
        *rest = text_after(*rest, 8);
    }
    if (length > rest->size)
        return false;
    *rest = text_after(*rest, length);
    return true;
}

/* Leaves `rest` after the byte that ends the records. */
static Ending walk_records(Walk *walk, Text *rest)
{
    while (rest->size) {
        uint8_t kind = (uint8_t)rest->at[0];
        *rest = text_after(*rest, 1);
        if (kind <= CHUNK_HEADER)
            return kind == END_OF_CHUNK ? ENDS_CHUNK : kind == END_OF_FILE ? ENDS_FILE : BREAKS_OFF;
        if (!skip_record(walk, kind, rest))
            return BREAKS_OFF;
        walk->records += !walk->of_events || kind > ATTRIBUTES;
    }
    return BREAKS_OFF;
}

static Text read_at(int file, uint64_t offset, size_t size, Buffer *buffer)
{
    ssize_t got = pread(file, buffer_room(buffer, size), size, (off_t)offset);
    return (Text){buffer->at, got < 0 ? 0 : (size_t)got};
}

/* Spares a large file the walk. It is whole if its last events lead up to the marks of its end. */
static bool has_whole_tail(int file, uint64_t size, Buffer *buffer)
{
    enum { SMALL_FILE = 32 << 10, TAIL_BYTES = 256, EVENTS = 4 };
    Text tail = size > SMALL_FILE ? read_at(file, size - TAIL_BYTES, TAIL_BYTES, buffer) : TEXT("");
    for (; tail.size; tail = text_after(tail, 1)) {
        Walk walk = {.of_events = true};
        Text rest = tail;
        if (tail.at[0] == TIME && walk_records(&walk, &rest) == ENDS_FILE && rest.size == 1 &&
            rest.at[0] == END_OF_BUFFER && walk.records >= EVENTS)
            return true;
    }
    return false;
}

static bool walk_chunks(Walk *walk, int file, uint64_t size, uint64_t chunk_bytes, Buffer *buffer,
                        Work *work)
{
    Ending ending = ENDS_CHUNK;
    for (uint64_t at = 0; ending == ENDS_CHUNK && at < size && !work_stopped(work);
         at += chunk_bytes) {
        Text chunk = read_at(file, at, MIN(chunk_bytes, size - at), buffer);
        if (chunk.size < HEADER_BYTES || chunk.at[0] != CHUNK_HEADER)
            return false;
        walk->is_big_endian = chunk.at[1] == BIG_ENDIAN_MARK;
        chunk = text_after(chunk, HEADER_BYTES);
        ending = walk_records(walk, &chunk);
    }
    return ending == ENDS_FILE;
}

static Extent measure(const char *path, uint64_t chunk_bytes, bool of_events, Work *work)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (Extent){.error = errno};
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(file);
        return (Extent){.error = EINVAL};
    }
    Walk walk = {.of_events = of_events};
    Buffer buffer = {0};
    uint64_t size = (uint64_t)status.st_size;
    bool is_whole = (of_events && has_whole_tail(file, size, &buffer)) ||
                    walk_chunks(&walk, file, size, chunk_bytes, &buffer, work);
    buffer_free(&buffer);
    close(file);
    return (Extent){.is_whole = is_whole, .records = is_whole ? UINT64_MAX : walk.records};
}

Extent framing_of_definitions(const char *path, uint64_t chunk_bytes, Work *work)
{
    return measure(path, chunk_bytes, false, work);
}

Extent framing_of_events(const char *path, uint64_t chunk_bytes, Work *work)
{
    return measure(path, chunk_bytes, true, work);
}
