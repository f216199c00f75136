#include "index/index_file.h"

#include "base/checksum.h"
#include "base/mapping.h"
#include "index/catalogue.h"
#include "index/edition.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* The file has the head, any rows that were made in it, the bulk, and the catalogue with the
 * provenance. Zeros fill that up to whole chunks. Then come the checksums of those chunks, and the
 * tail. */

#define MAGIC "ranklet index\n"

typedef struct {
    char magic[16];
    uint64_t edition;
} Head;

typedef struct {
    uint64_t chunks;
    uint64_t catalogue, catalogue_size; /* it begins with the starts of the bulk */
    uint32_t of_checksums, of_tail;     /* checksums of those, and of the tail up to here */
} Tail;

enum { PIECE_CHUNKS = HUGE_PAGE / MAPPING_CHUNK };

static uint32_t checksum_of_tail(const Tail *tail)
{
    return checksum_of((Text){(const char *)tail, offsetof(Tail, of_tail)});
}

static Text checksums_text(const uint32_t *checksums, size_t chunks)
{
    return (Text){(const char *)checksums, chunks * sizeof *checksums};
}

typedef struct {
    Bulk bulk;
    size_t chunks;
    uint32_t *checksums;
    char *mapped; /* the file, if rows were made in it */
} Writing;

/* Returns the piece's size. Rows that were made in the file are there already. */
static size_t fill_piece(const Writing *writing, size_t piece, char *to)
{
    size_t first = piece * PIECE_CHUNKS, end = MIN(first + PIECE_CHUNKS, writing->chunks);
    for (size_t chunk = first; chunk < end; chunk++, to += MAPPING_CHUNK) {
        if (chunk * MAPPING_CHUNK >= writing->bulk.placed.size)
            bulk_copy(&writing->bulk, chunk * MAPPING_CHUNK, MAPPING_CHUNK, to);
        writing->checksums[chunk] = checksum_of((Text){to, MAPPING_CHUNK});
    }
    return (end - first) * MAPPING_CHUNK;
}

static void fill_mapped(void *context, size_t piece, size_t worker)
{
    (void)worker;
    const Writing *writing = context;
    char *at = writing->mapped + piece * HUGE_PAGE;
    /* This goes through memory faster than spill.h would notice. */
    madvise(at, fill_piece(writing, piece, at), MADV_DONTNEED);
}

static void fill_buffer(void *context, size_t piece, size_t worker, Buffer *into)
{
    (void)worker;
    into->count += fill_piece(context, piece, buffer_room(into, HUGE_PAGE));
}

/* Writes to one file take turns, but all threads can fill its mapping at once. */
static bool write_chunks(Writing *writing, Depot *depot, Output *output, Work *work)
{
    size_t pieces = (writing->chunks - 1) / PIECE_CHUNKS + 1, placed = writing->bulk.placed.size;
    if (!placed) {
        output_pieces(output, work, pieces, fill_buffer, writing);
        return true;
    }
    if (!growing_file_take(&depot->file, writing->chunks * MAPPING_CHUNK - placed))
        return false;
    writing->mapped = depot->file.start;
    work_all(work, pieces, fill_mapped, writing);
    return depot_seal(depot);
}

/* Lays out what is in the bulk, and then the starts and the catalogue as two more extents. */
static Tail lay_out(Bulk *bulk, Buffer *starts, Text catalogue, Work *work)
{
    uint64_t end = bulk_lay_out(bulk, bulk->placed.size, work);
    STREAM_ARRAY(&(Stream){starts}, bulk->starts);
    buffer_add(starts, catalogue);
    *PUSH(bulk->extents) = (Extent){buffer_text(starts)};
    end = bulk_lay_out(bulk, end, work);
    return (Tail){end / MAPPING_CHUNK + 1, LAST(bulk->starts), starts->count};
}

bool index_file_write(const Trace *trace, const Provenance *provenance, Output *output, Work *work)
{
    Head head = {MAGIC, EDITION};
    Writing writing = {.bulk.placed = depot_bytes(trace->pool.depot)};
    if (writing.bulk.placed.size)
        memcpy(trace->pool.depot->file.start, &head, sizeof head);
    Buffer catalogue = {0}, whole = {0};
    *PUSH(writing.bulk.extents) = (Extent){KEY(head)};
    catalogue_write(trace, &(Stream){&catalogue}, &writing.bulk);
    provenance_write(provenance, trace, &(Stream){&catalogue});
    Tail tail = lay_out(&writing.bulk, &whole, buffer_text(&catalogue), work);
    buffer_free(&catalogue);
    writing.chunks = tail.chunks;
    writing.checksums = NEW(uint32_t, tail.chunks);
    bool written = write_chunks(&writing, trace->pool.depot, output, work);
    Text checksums = checksums_text(writing.checksums, tail.chunks);
    tail.of_checksums = checksum_of(checksums);
    tail.of_tail = checksum_of_tail(&tail);
    output_write(output, checksums);
    output_write(output, KEY(tail));
    free(writing.checksums);
    bulk_free(&writing.bulk);
    buffer_free(&whole);
    return written;
}

static bool fail_as_damaged(Error *error)
{
    return FAIL(error, ERROR_IO, "it is damaged or cut short");
}

static bool read_at(int file, void *to, size_t size, uint64_t offset)
{
    return pread(file, to, size, (off_t)offset) == (ssize_t)size;
}

/* Checksums tell damage, but not a file that was made to mislead. */
static bool is_trusted(const struct stat *status, Error *error)
{
    if (!S_ISREG(status->st_mode))
        return FAIL(error, ERROR_IO, "it is not a plain file");
    if (status->st_uid != geteuid())
        return FAIL(error, ERROR_IO, "it is another user's");
    return !(status->st_mode & (S_IWGRP | S_IWOTH)) ||
           FAIL(error, ERROR_IO, "others may write to it");
}

static bool read_ends(int file, Tail *tail, Error *error)
{
    struct stat status;
    Head head;
    if (fstat(file, &status) != 0)
        return FAIL(error, ERROR_IO, "%s", strerror(errno));
    if (!is_trusted(&status, error))
        return false;
    if (!read_at(file, &head, sizeof head, 0) || memcmp(head.magic, MAGIC, sizeof MAGIC) != 0)
        return fail_as_damaged(error);
    if (head.edition != EDITION)
        return FAIL(error, ERROR_IO, "another version of ranklet made it");
    uint64_t size = (uint64_t)status.st_size, chunk = MAPPING_CHUNK + sizeof(uint32_t);
    bool sound = size > sizeof *tail && read_at(file, tail, sizeof *tail, size - sizeof *tail) &&
                 tail->of_tail == checksum_of_tail(tail) && tail->chunks == size / chunk &&
                 size % chunk == sizeof *tail && tail->catalogue < tail->chunks * MAPPING_CHUNK &&
                 tail->catalogue_size <= tail->chunks * MAPPING_CHUNK - tail->catalogue;
    return sound || fail_as_damaged(error);
}

static uint32_t *read_checksums(int file, const Tail *tail, Error *error)
{
    uint32_t *checksums = NEW_RAW(uint32_t, tail->chunks);
    Text bytes = checksums_text(checksums, tail->chunks);
    if (read_at(file, checksums, bytes.size, tail->chunks * MAPPING_CHUNK) &&
        checksum_of(bytes) == tail->of_checksums)
        return checksums;
    free(checksums);
    fail_as_damaged(error);
    return NULL;
}

static Mapping *map(const char *path, Tail *tail, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        error_set(error, ERROR_IO, "%s", strerror(errno));
        return NULL;
    }
    uint32_t *checksums = read_ends(file, tail, error) ? read_checksums(file, tail, error) : NULL;
    if (!checksums) {
        close(file);
        return NULL;
    }
    Mapping *mapping = mapping_open(file, checksums, tail->chunks);
    if (!mapping)
        error_set(error, ERROR_IO, "it cannot be mapped: %s", strerror(errno));
    return mapping;
}

static Trace *read_catalogue(Text file, const Tail *tail, const Provenance *now, Error *error)
{
    Stream stream = {.input = {file.at + tail->catalogue, tail->catalogue_size}};
    /* The first extent is the head. */
    Bulk bulk = {.file = file, .next = 1};
    STREAM_ARRAY(&stream, bulk.starts);
    Trace *trace = catalogue_read(&stream, &bulk);
    bulk_free(&bulk);
    bool usable = !stream.failed && provenance_check(now, trace, &stream, error);
    if (stream.failed)
        usable = fail_as_damaged(error);
    if (usable)
        return trace;
    trace_free(trace);
    return NULL;
}

Trace *index_file_open(const char *path, const Provenance *now, size_t checked_whole, Work *work,
                       Error *error)
{
    Tail tail;
    Mapping *mapping = map(path, &tail, error);
    if (!mapping)
        return NULL;
    bool lazily = mapping_bytes(mapping).size > checked_whole;
    Trace *trace =
        mapping_check_from(mapping, lazily ? tail.catalogue : 0, work) || fail_as_damaged(error)
            ? read_catalogue(mapping_bytes(mapping), &tail, now, error)
            : NULL;
    if (!trace) {
        mapping_close(mapping);
        return NULL;
    }
    if (lazily)
        mapping_guard(mapping);
    trace->mapping = mapping;
    trace->index_file = text_keep(&trace->arena, text_of(path)).at;
    return trace;
}
