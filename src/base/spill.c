#include "base/spill.h"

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
enum { BYTES_BETWEEN_LOOKS = 4 << 20, FILE_STEP = 64 << 20, TRIM_MICROSECONDS = 5000 };
/* Of the memory that may be taken: the ordinary heap's share, and where pages are given back. */
#define HEAP_SHARE 0.4
#define TRIM_SHARE 0.8

/* It lies before each block. */
typedef struct Header {
    _Alignas(64) struct Header *next_unused;
    size_t size; /* with the header */
} Header;

/* Global, because no allocation has a context. */
static struct {
    char directory[PATH_MAX];
    uint64_t most_memory; /* 0 unless spilling is allowed */
    atomic_size_t asked;
    atomic_bool begun;

    pthread_mutex_t lock;
    int file;
    _Atomic(char *) start;
    atomic_size_t room, used;
    size_t file_size;
    Header *unused[SIZE_CLASSES];
} spill = {.lock = PTHREAD_MUTEX_INITIALIZER};

void spill_allow(const char *directory, uint64_t most_memory)
{
    snprintf(spill.directory, sizeof spill.directory, "%s", directory);
    spill.most_memory = most_memory;
}

/* The pages stay in the page cache, where they are the kernel's to write out and drop. */
static void *trim(void *unused)
{
    for (;;) {
        usleep(TRIM_MICROSECONDS);
        if ((double)machine_memory_in_use().resident > TRIM_SHARE * (double)spill.most_memory)
            madvise(spill.start, spill.used, MADV_DONTNEED);
    }
    return unused;
}

/* All of the file that there may ever be is mapped at once, so that blocks never move. */
static void begin(void)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s.ranklet-XXXXXX", spill.directory);
    spill.file = mkostemp(path, O_CLOEXEC);
    if (spill.file < 0)
        return;
    unlink(path);
    for (size_t room = (size_t)1 << 43; room >= FILE_STEP && !spill.start; room /= 2) {
        void *start = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_SHARED, spill.file, 0);
        spill.start = start == MAP_FAILED ? NULL : start;
        spill.room = start == MAP_FAILED ? 0 : room;
    }
    pthread_t trimmer;
    if (spill.start && pthread_create(&trimmer, NULL, trim, NULL) == 0)
        pthread_detach(trimmer);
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

/* NULL if the file cannot grow. What is never written takes no room on the disk. */
static Header *carve(size_t size)
{
    if (size > spill.room - spill.used)
        return NULL;
    size_t end = spill.used + size;
    if (end > spill.file_size) {
        if (ftruncate(spill.file, (off_t)(end + FILE_STEP)) != 0)
            return NULL;
        spill.file_size = end + FILE_STEP;
    }
    spill.used = end;
    return (Header *)(void *)(spill.start + end - size);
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
    Header *used_before = *unused, *header = used_before ? used_before : carve(whole);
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
    size_t room = atomic_load_explicit(&spill.room, memory_order_acquire);
    return room && (uintptr_t)address - (uintptr_t)spill.start < room;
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
