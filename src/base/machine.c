#include "base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

/* Every large allocation asks this module first, so it uses only the C library and the stack. */
typedef char Page[8192];

/* A file that cannot be read is empty. */
static char *read_small(const char *directory, const char *name, Page page)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, page, sizeof(Page) - 1);
    if (file >= 0)
        close(file);
    page[MAX(size, 0)] = '\0';
    return page;
}

/* The number that follows `key`, which may be empty. */
static uint64_t read_number(const char *directory, const char *name, const char *key,
                            uint64_t otherwise)
{
    Page page;
    const char *at = strstr(read_small(directory, name, page), key);
    if (!at)
        return otherwise;
    at += strlen(key);
    at += strspn(at, " \t");
    return *at >= '0' && *at <= '9' ? strtoull(at, NULL, 10) : otherwise;
}

typedef uint64_t GroupLimit(const char *directory);

static bool has_controller(char *list, const char *controller)
{
    while (list)
        if (strcmp(strsep(&list, ","), controller) == 0)
            return true;
    return false;
}

/* The tightest limit of our control group and of those above it, in either version. */
static uint64_t tightest(const char *root, const char *controller, GroupLimit *limit_of)
{
    Page page;
    uint64_t least = UINT64_MAX;
    for (char *lines = read_small(root, "proc/self/cgroup", page); lines;) {
        char *path = strsep(&lines, "\n");
        strsep(&path, ":");
        char *controllers = strsep(&path, ":");
        bool is_first_version = path && *controllers;
        if (!path || (is_first_version && !has_controller(controllers, controller)))
            continue;
        for (size_t end = strlen(path) + 1; end-- > 0;) {
            if (path[end] && path[end] != '/')
                continue;
            char directory[PATH_MAX];
            snprintf(directory, sizeof directory, "%s/sys/fs/cgroup/%s%.*s", root,
                     is_first_version ? controller : "", (int)end, path);
            uint64_t limit = limit_of(directory);
            least = MIN(least, limit);
        }
    }
    return least;
}

static uint64_t group_cores(const char *directory)
{
    uint64_t quota = read_number(directory, "cpu.max", "", 0);
    uint64_t period = read_number(directory, "cpu.max", " ", 0);
    if (!quota) {
        quota = read_number(directory, "cpu.cfs_quota_us", "", 0);
        period = read_number(directory, "cpu.cfs_period_us", "", 0);
    }
    return quota && period ? MAX(quota / period, 1) : UINT64_MAX;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return limit > used ? limit - used : 0;
}

/* The page cache counts against a group but is given back, so only anonymous memory is used. */
static uint64_t group_memory(const char *directory)
{
    uint64_t limit = read_number(directory, "memory.max", "", UINT64_MAX);
    if (limit != UINT64_MAX)
        return left_of(limit, read_number(directory, "memory.stat", "anon ", 0));
    limit = read_number(directory, "memory.limit_in_bytes", "", UINT64_MAX);
    if (limit != UINT64_MAX)
        return left_of(limit, read_number(directory, "memory.stat", "total_rss ", 0));
    return UINT64_MAX;
}

size_t machine_cores(const char *root)
{
    cpu_set_t mask;
    long cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = tightest(root, "cpu", group_cores);
    return MIN((uint64_t)MAX(cores, 1), quota);
}

size_t machine_spare_files(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    return (size_t)MAX(MIN(files.rlim_cur, SIZE_MAX) / 4, 1);
}

static uint64_t limit_on(unsigned resource)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

bool machine_limits_address_space(void)
{
    return limit_on(RLIMIT_AS) != RLIM_INFINITY;
}

MemoryInUse machine_memory_in_use(void)
{
    enum { RESIDENT = 1, SHARED, FIELDS };
    Page page;
    uint64_t bytes[FIELDS];
    char *next = read_small("", "proc/self/statm", page);
    for (size_t field = 0; field < FIELDS; field++)
        bytes[field] = (uint64_t)strtoull(next, &next, 10) * (uint64_t)getpagesize();
    return (MemoryInUse){bytes[RESIDENT], left_of(bytes[RESIDENT], bytes[SHARED])};
}

void machine_spare_address_space(void)
{
    if (machine_limits_address_space())
        mallopt(M_ARENA_MAX, 1);
}

Headroom machine_headroom(const char *root)
{
    uint64_t mapped = read_number(root, "proc/self/status", "VmSize:", 0) * 1024;
    uint64_t data = read_number(root, "proc/self/status", "VmData:", 0) * 1024;
    const Headroom limits[] = {
        {read_number(root, "proc/meminfo", "MemAvailable:", UINT64_MAX / 1024) * 1024,
         "the machine's available memory"},
        {tightest(root, "memory", group_memory), "the control group's memory limit"},
        {left_of(limit_on(RLIMIT_AS), mapped), "the address space limit (ulimit -v)"},
        {left_of(limit_on(RLIMIT_DATA), data), "the data limit (ulimit -d)"},
    };
    Headroom least = limits[0];
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++)
        if (limits[i].bytes < least.bytes)
            least = limits[i];
    return least;
}
