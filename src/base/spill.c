#include "base/spill.h"

#include "base/growing_file.h"
#include "base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_BLOCK = 4096, SIZES_PER_DOUBLING = 4, SIZE_CLASSES = 64 * SIZES_PER_DOUBLING };
/* A block that is freed is not written to the disk if it has at least so many bytes. */
enum { WORTH_A_HOLE = 4 << 20, HOLE_ALIGNMENT = 64 << 10 };
/* The memory in use is looked at whenever so much more has been asked for. */
enum { BYTES_BETWEEN_LOOKS = 4 << 20, TRIM_MICROSECONDS = 500 };
/* Of the memory that may be taken: the ordinary heap's share, and where pages are given back. */
#define HEAP_SHARE 0.4
#define TRIM_SHARE 0.7

/* It lies before each block. */
typedef struct Header {
    _Alignas(64) struct Header *next_unused;
    size_t size; /* with the header */
} Header;

/* Any thread, and a signal handler, may ask about it. */
typedef struct {
    _Atomic(char *) start;
    atomic_size_t size;
} Range;

/* Global, because no allocation has a context. */
static struct {
    char directory[PATH_MAX];
    _Atomic uint64_t most_memory; /* 0 unless spilling is allowed */
    atomic_size_t asked;
    atomic_bool begun;

    pthread_mutex_t lock;
    GrowingFile file;
    Header *unused[SIZE_CLASSES];

    pthread_mutex_t trimming;
    Range own, watched;
} spill = {.lock = PTHREAD_MUTEX_INITIALIZER, .trimming = PTHREAD_MUTEX_INITIALIZER};

static bool is_in(const Range *range, const void *address)
{
    size_t size = atomic_load_explicit(&range->size, memory_order_acquire);
    return size && (uintptr_t)address - (uintptr_t)range->start < size;
}

static void set_range(Range *range, char *start, size_t size)
{
    pthread_mutex_lock(&spill.trimming);
    range->start = start;
    range->size = size;
    pthread_mutex_unlock(&spill.trimming);
}

static bool holds_too_much(void)
{
    return (double)machine_memory_in_use().resident > TRIM_SHARE * (double)spill.most_memory;
}

/* The pages stay in the page cache, where they are the kernel's to write out and drop. */
void spill_trim(void)
{
    if (!spill.most_memory || !holds_too_much())
        return;
    pthread_mutex_lock(&spill.trimming);
    if (holds_too_much()) {
        madvise(spill.own.start, spill.own.size, MADV_DONTNEED);
        madvise(spill.watched.start, spill.watched.size, MADV_DONTNEED);
    }
    pthread_mutex_unlock(&spill.trimming);
}

static void *trim(void *unused)
{
    for (;;) {
        usleep(TRIM_MICROSECONDS);
        spill_trim();
    }
    return unused;
}

void spill_allow(const char *directory, uint64_t most_memory)
{
    snprintf(spill.directory, sizeof spill.directory, "%s", directory);
    pthread_t trimmer;
    if (!atomic_exchange(&spill.most_memory, most_memory ? most_memory : 1) &&
        pthread_create(&trimmer, NULL, trim, NULL) == 0)
        pthread_detach(trimmer);
}

void spill_watch(char *start, size_t size)
{
    set_range(&spill.watched, start, size);
}

static void begin(void)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s.ranklet-XXXXXX", spill.directory);
    spill.file = growing_file_map(mkostemp(path, O_CLOEXEC));
    if (spill.file.file >= 0)
        unlink(path);
    set_range(&spill.own, spill.file.start, spill.file.room);
}

static bool is_due(size_t size)
{
    if (spill.begun)
        return true;
    if (atomic_fetch_add(&spill.asked, size) + size < BYTES_BETWEEN_LOOKS)
        return false;
    spill.asked = 0;
    return (double)(machine_memory_in_use().own + size) > HEAP_SHARE * (double)spill.most_memory;
}

/* Rounds the size up to that of its class. */
static size_t class_of(size_t *size)
{
    size_t bits = 63 - (size_t)__builtin_clzll(*size - 1);
    size_t step = ((size_t)1 << bits) / SIZES_PER_DOUBLING, steps = (*size + step - 1) / step;
    *size = steps * step;
    return bits * SIZES_PER_DOUBLING + steps - SIZES_PER_DOUBLING - 1;
}

void *spill_get(size_t size, bool zeroed)
{
    if (!spill.most_memory || size < SMALLEST_BLOCK || size > SIZE_MAX / 4 || !is_due(size))
        return NULL;
    size_t whole = size + sizeof(Header);
    Header **unused = &spill.unused[class_of(&whole)];
    pthread_mutex_lock(&spill.lock);
    if (!atomic_exchange(&spill.begun, true))
        begin();
    Header *used_before = *unused,
           *header = used_before ? used_before : growing_file_take(&spill.file, whole);
    if (used_before)
        *unused = used_before->next_unused;
    pthread_mutex_unlock(&spill.lock);
    if (!header)
        return NULL;
    header->size = whole;
    return used_before && zeroed ? memset(header + 1, 0, size) : header + 1;
}

bool spill_holds(const void *address)
{
    return is_in(&spill.own, address);
}

bool spill_is_on_disk(const void *address)
{
    return is_in(&spill.own, address) || is_in(&spill.watched, address);
}

size_t spill_size(const void *block)
{
    return ((const Header *)block - 1)->size - sizeof(Header);
}

static void give_back(char *block)
{
    Header *header = (Header *)(void *)block - 1;
    size_t size = header->size, skipped = -(uintptr_t)block % HOLE_ALIGNMENT;
    if (size >= WORTH_A_HOLE)
        madvise(block + skipped, (spill_size(block) - skipped) / HOLE_ALIGNMENT * HOLE_ALIGNMENT,
                MADV_REMOVE);
    Header **unused = &spill.unused[class_of(&size)];
    pthread_mutex_lock(&spill.lock);
    header->next_unused = *unused;
    *unused = header;
    pthread_mutex_unlock(&spill.lock);
}

/* The names are those of the linker's --wrap=free. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __real_free(void *block);
void __wrap_free(void *block);

void __wrap_free(void *block)
{
    if (spill_holds(block))
        give_back(block);
    else
        __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
