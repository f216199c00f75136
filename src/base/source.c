#include "base/source.h"

#include "base/escape.h"
#include "base/inflater.h"
#include "base/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 64 << 10 };

static const struct {
    Text magic;
    const char *what, *command;
} FOREIGN[] = {
    {{"\xfd"
      "7zXZ",
      5},
     "compressed with xz",
     "xz -dc"},
    {{"\x28\xb5\x2f\xfd", 4}, "compressed with zstd", "zstd -dc"},
    {{"BZh", 3}, "compressed with bzip2", "bzip2 -dc"},
    {{"PK\3\4", 4}, "a zip archive", "unzip -p"},
    {{"\xff\xfe", 2}, "saved as UTF-16", "iconv -f UTF-16 -t UTF-8"},
    {{"\xfe\xff", 2}, "saved as UTF-16", "iconv -f UTF-16 -t UTF-8"},
};

static bool fail_to_read(const Source *source, Error *error)
{
    return FAIL(error, ERROR_IO, "%s: %s", source->path, strerror(errno));
}

static bool fail_on_long_line(const Source *source, Error *error)
{
    return FAIL(error, ERROR_IO, "%s: a line is longer than the limit of %d MiB", source->path,
                LINE_LIMIT >> 20);
}

/* Appends `size` bytes, or as many as are left. */
static bool read_stream(Source *source, Buffer *into, size_t size, Error *error)
{
    while (size && !source->ended) {
        char *at = buffer_room(into, size);
        ssize_t got = source->inflater ? inflater_read(source->inflater, at, size)
                                       : TEMP_FAILURE_RETRY(read(source->file, at, size));
        source->ended = got <= 0;
        if (got < 0)
            return fail_to_read(source, error);
        into->count += (size_t)got;
        size -= (size_t)got;
        source->consumed = source->inflater ? inflater_consumed(source->inflater)
                                            : source->consumed + (uint64_t)got;
    }
    if (source->inflater)
        source->damage = inflater_damage(source->inflater);
    return true;
}

/* `command` turns the file into one that can be read. */
static bool fail_on_form(const Source *source, const char *what, const char *command, Error *error)
{
    Buffer quoted = {0};
    escape_shell(&quoted, text_of(source->path));
    error_set(error, ERROR_IO, "%s: the file is %s; read it with: %s %s | ranklet -", source->path,
              what, command, buffer_terminated(&quoted));
    buffer_free(&quoted);
    return false;
}

static bool check_head(const Source *source, Error *error)
{
    Text head = source->head;
    for (size_t i = 0; i < COUNT(FOREIGN); i++)
        if (text_equal((Text){head.at, MIN(head.size, FOREIGN[i].magic.size)}, FOREIGN[i].magic))
            return fail_on_form(source, FOREIGN[i].what, FOREIGN[i].command, error);
    if (!head.size && source->damage)
        return FAIL(error, ERROR_IO, "%s: nothing can be read: %s", source->path, source->damage);
    if (head.size && memchr(head.at, '\r', head.size - 1) && !memchr(head.at, '\n', head.size))
        return fail_on_form(source, "saved with a carriage return alone after each line",
                            "tr '\\r' '\\n' <", error);
    return true;
}

static bool read_head(Source *source, Error *error)
{
    if (!read_stream(source, &source->first, HEAD_BYTES, error))
        return false;
    if (text_starts(buffer_text(&source->first), "\x1f\x8b")) {
        source->inflater = inflater_new(source->file, buffer_text(&source->first));
        source->seekable = source->ended = false;
        source->first.count = 0;
        if (!read_stream(source, &source->first, HEAD_BYTES, error))
            return false;
    }
    source->head = buffer_text(&source->first);
    source->mark_bytes = text_take(&source->head, "\xef\xbb\xbf") ? 3 : 0;
    source->next_offset = source->mark_bytes;
    return check_head(source, error);
}

bool source_open(Source *source, const char *path, Error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *source = (Source){.path = standard ? "standard input" : path,
                       .block_bytes = BLOCK_BYTES,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    source->file = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (source->file < 0 || fstat(source->file, &status) != 0)
        return fail_to_read(source, error);
    source->seekable =
        S_ISREG(status.st_mode) && status.st_size > 0 && lseek(source->file, 0, SEEK_CUR) == 0;
    source->size = source->seekable ? (uint64_t)status.st_size : 0;
    if (S_ISFIFO(status.st_mode))
        fcntl(source->file, F_SETPIPE_SZ, 1 << 20);
    return read_head(source, error);
}

bool source_look_further(Source *source)
{
    Error ignored;
    size_t known = source->first.count;
    bool more = known < LINE_LIMIT && read_stream(source, &source->first, 3 * known, &ignored);
    source->head = text_after(buffer_text(&source->first), source->mark_bytes);
    return more && source->first.count > known;
}

static void begin_block(Block *block)
{
    block->storage.count = 0;
    buffer_repeat(&block->storage, '\n', SCAN_PADDING);
    block->text = TEXT("");
    block->cut = false;
    block->error.kind = ERROR_NONE;
}

/* The text is what the storage holds from `from` on. */
static void end_block(Block *block, size_t from)
{
    Buffer *storage = &block->storage;
    block->cut = storage->count > from && LAST(*storage) != '\n';
    if (block->cut)
        buffer_byte(storage, '\n');
    memset(buffer_room(storage, SCAN_PADDING), 0, SCAN_PADDING);
    block->text = text_after(buffer_text(storage), from);
}

static void next_from_stream(Source *source, Block *block)
{
    Buffer *storage = &block->storage;
    buffer_add(storage, buffer_text(&source->carried));
    source->carried.count = 0;
    const char *newline = NULL;
    for (size_t searched = SCAN_PADDING; !newline && !source->ended; searched = storage->count) {
        if (!read_stream(source, storage, source->block_bytes, &block->error))
            return;
        const char *first = memchr(storage->at + searched, '\n', storage->count - searched);
        if ((first ? (size_t)(first - storage->at) : storage->count) > SCAN_PADDING + LINE_LIMIT) {
            source->ended = !fail_on_long_line(source, &block->error);
            return;
        }
        newline = memrchr(storage->at + searched, '\n', storage->count - searched);
    }
    if (newline && !source->ended) {
        buffer_add(&source->carried, text_between(newline + 1, storage->at + storage->count));
        storage->count -= source->carried.count;
    }
    source->next_offset += storage->count - SCAN_PADDING;
    end_block(block, SCAN_PADDING);
}

static bool read_at(const Source *source, Block *block, uint64_t *offset, size_t size)
{
    for (size = MIN(size, source->size - *offset); size;) {
        char *at = buffer_room(&block->storage, size + SCAN_PADDING);
        ssize_t got = TEMP_FAILURE_RETRY(pread(source->file, at, size, (off_t)*offset));
        if (got < 0)
            return fail_to_read(source, &block->error);
        if (got == 0)
            return FAIL(&block->error, ERROR_IO,
                        "%s: the file shrank while it was read; try again once it is complete",
                        source->path);
        block->storage.count += (size_t)got;
        *offset += (uint64_t)got;
        size -= (size_t)got;
    }
    return true;
}

/* A block owns the lines that begin in its stretch of the file. */
static void next_from_file(Source *source, Block *block)
{
    enum { OVERHANG = 1024 };
    Buffer *storage = &block->storage;
    size_t before = block->index > 0;
    uint64_t offset = block->offset - before;
    if (!read_at(source, block, &offset, before + source->block_bytes + OVERHANG))
        return;
    size_t last = MIN(SCAN_PADDING + before + source->block_bytes, storage->count) - 1;
    const char *newline =
        memchr(storage->at + SCAN_PADDING - 1 + before, '\n', last - SCAN_PADDING + 1);
    if (!newline)
        return;
    size_t from = (size_t)(newline + 1 - storage->at);
    for (size_t searched = last;;) {
        newline = memchr(storage->at + searched, '\n', storage->count - searched);
        searched = newline ? (size_t)(newline - storage->at) : storage->count;
        if (searched - from > LINE_LIMIT) {
            const char *begin = memrchr(storage->at, '\n', last);
            if (storage->at + searched - begin > LINE_LIMIT + 1 &&
                !fail_on_long_line(source, &block->error))
                return;
        }
        if (newline || offset == source->size)
            break;
        if (!read_at(source, block, &offset, BLOCK_BYTES))
            return;
    }
    if (newline)
        storage->count = (size_t)(newline + 1 - storage->at);
    block->offset += from - SCAN_PADDING - before;
    end_block(block, from);
}

bool source_next(Source *source, Block *block)
{
    begin_block(block);
    pthread_mutex_lock(&source->lock);
    if (!source->seekable && !source->next_index)
        buffer_add(&source->carried, source->head);
    bool more = source->seekable ? source->next_offset < source->size
                                 : !source->ended || source->carried.count;
    block->index = source->next_index;
    block->offset = source->next_offset;
    source->next_index += more;
    if (more && source->seekable) {
        source->next_offset += source->block_bytes;
        source->consumed = MIN(source->next_offset, source->size);
    } else if (more) {
        next_from_stream(source, block);
    }
    pthread_mutex_unlock(&source->lock);
    if (more && source->seekable)
        next_from_file(source, block);
    return more;
}

bool source_read_all(Source *source, Buffer *all, Error *error)
{
    Block block = {0};
    while (source_next(source, &block) && !block.error.kind)
        buffer_add(all, block.text);
    buffer_free(&block.storage);
    if (block.error.kind)
        *error = block.error;
    return !block.error.kind;
}

void source_close(Source *source)
{
    if (source->file >= 0)
        close(source->file);
    source->file = -1;
    free(source->inflater);
    source->inflater = NULL;
    buffer_free(&source->first);
    buffer_free(&source->carried);
}
