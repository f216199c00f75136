#include "base/mapping.h"

#include "base/checksum.h"
#include "base/dict.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Chunks are made readable in spans, since Linux allows a process only 65,530 areas of memory. */
enum { MOST_SPANS = 1 << 15 };

struct Mapping {
    int file;
    char *bytes;
    uint32_t *checksums;
    size_t chunks, span_chunks, spans;
    atomic_bool *checked; /* by span */
    struct stat opened;
};

/* Global, because a signal handler has no argument. */
static struct {
    _Atomic(Mapping *) mapping;
    atomic_bool all_checked;
    struct sigaction before;
    void (*end)(void);
} guard;

Mapping *mapping_open(int file, uint32_t *checksums, size_t chunks)
{
    void *bytes = mmap(NULL, chunks * MAPPING_CHUNK, PROT_NONE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED) {
        int cause = errno;
        close(file);
        free(checksums);
        errno = cause;
        return NULL;
    }
    size_t span_chunks = chunks / MOST_SPANS + 1, spans = (chunks + span_chunks - 1) / span_chunks;
    Mapping *mapping = NEW(Mapping, 1);
    *mapping =
        (Mapping){file, bytes, checksums, chunks, span_chunks, spans, NEW(atomic_bool, spans)};
    fstat(file, &mapping->opened);
    return mapping;
}

void mapping_close(Mapping *mapping)
{
    if (!mapping)
        return;
    if (guard.mapping == mapping) {
        guard.mapping = NULL;
        sigaction(SIGSEGV, &guard.before, NULL);
    }
    munmap(mapping->bytes, mapping->chunks * MAPPING_CHUNK);
    close(mapping->file);
    free(mapping->checksums);
    free((void *)mapping->checked);
    free(mapping);
}

Text mapping_bytes(const Mapping *mapping)
{
    return (Text){mapping->bytes, mapping->chunks * MAPPING_CHUNK};
}

static size_t span_at(const Mapping *mapping, size_t offset)
{
    return offset / MAPPING_CHUNK / mapping->span_chunks;
}

/* It reads a copy, since another thread could use the pages as soon as they are readable. */
static bool check_span(Mapping *mapping, size_t span)
{
    char copy[MAPPING_CHUNK];
    size_t first = span * mapping->span_chunks;
    size_t end = MIN(first + mapping->span_chunks, mapping->chunks);
    if (mapping->checked[span])
        return true;
    for (size_t chunk = first; chunk < end; chunk++)
        if (pread(mapping->file, copy, sizeof copy, (off_t)(chunk * MAPPING_CHUNK)) !=
                MAPPING_CHUNK ||
            checksum_of((Text){copy, sizeof copy}) != mapping->checksums[chunk])
            return false;
    if (mprotect(mapping->bytes + first * MAPPING_CHUNK, (end - first) * MAPPING_CHUNK,
                 PROT_READ) != 0)
        return false;
    mapping->checked[span] = true;
    return true;
}

typedef struct {
    Mapping *mapping;
    size_t first_span;
    atomic_bool damaged;
} Checking;

static void check_item(void *context, size_t item, size_t worker)
{
    (void)worker;
    Checking *checking = context;
    if (!checking->damaged && !check_span(checking->mapping, checking->first_span + item))
        checking->damaged = true;
}

bool mapping_check_from(Mapping *mapping, size_t offset, Work *work)
{
    enum { SPANS_WORTH_A_THREAD = 32 };
    Checking checking = {mapping, span_at(mapping, offset)};
    size_t spans = mapping->spans - checking.first_span;
    Work few = {.jobs = MIN(work->jobs, spans / SPANS_WORTH_A_THREAD + 1)};
    work_all(&few, spans, check_item, &checking);
    return !checking.damaged;
}

static _Noreturn void end_by_damage(void)
{
    if (guard.end)
        guard.end();
    abort();
}

void mapping_require_unchanged(const Mapping *mapping)
{
    struct stat now;
    if (fstat(mapping->file, &now) != 0 || now.st_size != mapping->opened.st_size ||
        !text_equal(KEY(now.st_mtim), KEY(mapping->opened.st_mtim)))
        end_by_damage();
}

/* Any other fault is a bug, and so is a second one at an address that was readable: that is a
 * write. It comes again at once, and goes to whoever handled such faults before. */
static void handle_fault(int number, siginfo_t *about, void *context)
{
    (void)context;
    static _Thread_local const char *last;
    const char *address = about->si_addr;
    if (!mapping_guards(address) || address == last) {
        sigaction(number, &guard.before, NULL);
        return;
    }
    int saved = errno;
    Mapping *mapping = guard.mapping;
    size_t span = span_at(mapping, (size_t)(address - mapping->bytes));
    last = mapping->checked[span] ? address : NULL;
    if (!check_span(mapping, span))
        end_by_damage();
    errno = saved;
}

void mapping_guard(Mapping *mapping)
{
    assert(!guard.mapping);
    guard.all_checked = false;
    guard.mapping = mapping;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO},
              &guard.before);
}

void mapping_on_damage(void (*end)(void))
{
    guard.end = end;
}

bool mapping_guards(const void *address)
{
    const Mapping *mapping = guard.mapping;
    return mapping &&
           (uintptr_t)address - (uintptr_t)mapping->bytes < mapping->chunks * MAPPING_CHUNK;
}

bool mapping_is_in_doubt(void)
{
    return guard.mapping && !guard.all_checked;
}

void mapping_end_doubt(size_t jobs)
{
    if (mapping_is_in_doubt() && !mapping_check_from(guard.mapping, 0, &(Work){.jobs = jobs}))
        end_by_damage();
    guard.all_checked = true;
}
