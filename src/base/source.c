#include "base/source.h"

#include "base/descriptor.h"
#include "base/form.h"
#include "base/scan.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 64 << 10 };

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
        ssize_t got = source->decoder ? decoder_read(source->decoder, at, size)
                                      : descriptor_read(source->file, at, size, source->work);
        source->ended = got <= 0;
        source->stopped = got < 0 && errno == ECANCELED;
        if (got < 0)
            return source->stopped || fail_to_read(source, error);
        into->count += (size_t)got;
        size -= (size_t)got;
        source->consumed =
            source->decoder ? decoder_consumed(source->decoder) : source->consumed + (uint64_t)got;
    }
    return true;
}

static bool read_head(Source *source, Error *error)
{
    if (!read_stream(source, &source->first, HEAD_BYTES, error))
        return false;
    const Codec *codec = codec_recognise(buffer_text(&source->first));
    if (codec && codec->decoder.begin) {
        source->decoder =
            decoder_new(codec, source->file, buffer_text(&source->first), source->work);
        source->seekable = source->ended = false;
        source->first.count = 0;
        if (!read_stream(source, &source->first, HEAD_BYTES, error))
            return false;
    }
    source->head = buffer_text(&source->first);
    source->mark_bytes = text_take(&source->head, "\xef\xbb\xbf") ? 3 : 0;
    source->next_offset = source->mark_bytes;
    if (!source->head.size && source_damage(source))
        return FAIL(error, ERROR_IO, "%s: nothing can be read: %s", source->path,
                    source_damage(source));
    return form_check(source->path, source->head, error);
}

bool source_open(Source *source, const char *path, Work *work, Error *error)
{
    bool standard = strcmp(path, "-") == 0;
    *source = (Source){.path = standard ? "standard input" : path,
                       .block_bytes = SOURCE_BLOCK_BYTES,
                       .work = work,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    source->file = standard ? dup(STDIN_FILENO) : descriptor_open(path, O_RDONLY, work);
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

const char *source_damage(const Source *source)
{
    return source->decoder ? decoder_damage(source->decoder) : NULL;
}

bool source_ends_early(const Source *source)
{
    return source->stopped || (source->decoder && decoder_ends_early(source->decoder));
}

static bool is_asked_to_stop(const Source *source)
{
    return source->work && work_stopped(source->work);
}

bool source_look_further(Source *source)
{
    Error ignored;
    size_t known = source->first.count;
    bool more = known < LINE_LIMIT && !is_asked_to_stop(source) &&
                read_stream(source, &source->first, 3 * known, &ignored);
    source->head = text_after(buffer_text(&source->first), source->mark_bytes);
    return more && source->first.count > known;
}

static void begin_block(SourceBlock *block)
{
    block->storage.count = 0;
    buffer_repeat(&block->storage, '\n', SCAN_PADDING);
    block->text = TEXT("");
    block->lacks_newline = false;
    block->error.kind = ERROR_NONE;
}

/* The text is what the storage holds from `from` on. */
static void end_block(SourceBlock *block, size_t from)
{
    Buffer *storage = &block->storage;
    block->lacks_newline = storage->count > from && LAST(*storage) != '\n';
    if (block->lacks_newline)
        buffer_byte(storage, '\n');
    memset(buffer_room(storage, SCAN_PADDING), 0, SCAN_PADDING);
    block->text = text_after(buffer_text(storage), from);
}

static void next_from_stream(Source *source, SourceBlock *block)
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
    /* Half a line could pass for a record with other numbers. The padding ends with a newline. */
    while (source->ended && source_ends_early(source) && LAST(*storage) != '\n')
        storage->count--;
    source->next_offset += storage->count - SCAN_PADDING;
    end_block(block, SCAN_PADDING);
}

void source_split_with(Source *source, SourceSplitter *split, void *context)
{
    assert(!source_was_begun(source));
    source->split = split;
    source->split_context = context;
    /* Where a record begins cannot be told from the middle of a file. */
    source->seekable = false;
}

static void next_by_splitter(Source *source, SourceBlock *block)
{
    Buffer *storage = &block->storage;
    buffer_add(storage, buffer_text(&source->carried));
    source->carried.count = 0;
    size_t whole = 0, size = 0;
    while (!whole) {
        /* Doubling keeps the splitter from going over a long record many times. */
        if (!read_stream(source, storage, MAX(source->block_bytes, size), &block->error))
            return;
        size = storage->count - SCAN_PADDING;
        memset(buffer_room(storage, SCAN_PADDING), 0, SCAN_PADDING);
        if (source->ended)
            break;
        whole = source->split(source->split_context, (Text){storage->at + SCAN_PADDING, size});
        if (!whole && size > LINE_LIMIT) {
            source->ended = true;
            error_set(&block->error, ERROR_IO, "%s: a record is longer than the limit of %d MiB",
                      source->path, LINE_LIMIT >> 20);
            return;
        }
    }
    assert(whole <= size);
    block->text = (Text){storage->at + SCAN_PADDING, source->ended ? size : whole};
    buffer_add(&source->carried, text_between(text_end(block->text), storage->at + storage->count));
    source->next_offset += block->text.size;
}

static void end_raw_block(SourceBlock *block)
{
    memset(buffer_room(&block->storage, SCAN_PADDING), 0, SCAN_PADDING);
    block->text = text_after(buffer_text(&block->storage), SCAN_PADDING);
}

static void next_bytes_from_stream(Source *source, SourceBlock *block)
{
    Text head = text_after(source->head, source->next_offset - source->mark_bytes);
    head.size = MIN(head.size, source->block_bytes);
    buffer_add(&block->storage, head);
    if (read_stream(source, &block->storage, source->block_bytes - head.size, &block->error))
        end_raw_block(block);
    source->next_offset += block->text.size;
}

static bool read_at(const Source *source, SourceBlock *block, uint64_t *offset, size_t size)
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
static void next_from_file(Source *source, SourceBlock *block)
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
        if (!read_at(source, block, &offset, SOURCE_BLOCK_BYTES))
            return;
    }
    if (newline)
        storage->count = (size_t)(newline + 1 - storage->at);
    block->offset += from - SCAN_PADDING - before;
    end_block(block, from);
}

static void next_bytes_from_file(const Source *source, SourceBlock *block)
{
    uint64_t offset = block->offset;
    if (read_at(source, block, &offset, source->block_bytes))
        end_raw_block(block);
}

static bool has_more(Source *source)
{
    if (source->seekable)
        return source->next_offset < source->size;
    if (source->cuts_anywhere)
        return !source->ended || source->next_offset < source->first.count;
    if (!source->next_index && !source->carried.count)
        buffer_add(&source->carried, source->head);
    return !source->ended || source->carried.count;
}

bool source_next(Source *source, SourceBlock *block)
{
    begin_block(block);
    pthread_mutex_lock(&source->lock);
    bool more = has_more(source);
    /* The first block is always handed out, since a header is in it. */
    if (more && (source->next_index || source->is_optional) && is_asked_to_stop(source)) {
        source->stopped = true;
        more = false;
    }
    block->index = source->next_index;
    block->offset = source->next_offset;
    source->next_index += more;
    if (more && source->seekable) {
        source->next_offset += source->block_bytes;
        source->consumed = MIN(source->next_offset, source->size);
    } else if (more && source->cuts_anywhere) {
        next_bytes_from_stream(source, block);
    } else if (more) {
        (source->split ? next_by_splitter : next_from_stream)(source, block);
    }
    pthread_mutex_unlock(&source->lock);
    if (more && source->seekable && source->cuts_anywhere)
        next_bytes_from_file(source, block);
    else if (more && source->seekable)
        next_from_file(source, block);
    return more;
}

bool source_read_all(Source *source, Buffer *all, Error *error)
{
    SourceBlock block = {0};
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
    decoder_free(source->decoder);
    source->decoder = NULL;
    buffer_free(&source->first);
    buffer_free(&source->carried);
}
