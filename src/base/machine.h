/* How much of the machine this process may use. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `root` is where /proc and /sys are found: "" outside tests. */

/* By the affinity mask and the control group's quota. */
size_t machine_cores(const char *root);

/* How many files may be open at once, leaving most descriptors for other uses. At least 1. */
size_t machine_spare_files(void);

/* Under a limit on address space, keeps the allocator from reserving 64 MiB for each thread. */
void machine_spare_address_space(void);

bool machine_limits_address_space(void);

typedef struct {
    uint64_t resident; /* with the pages of files that are mapped */
    uint64_t own;      /* without them */
} MemoryInUse;

/* By this process. */
MemoryInUse machine_memory_in_use(void);

typedef struct {
    uint64_t bytes;
    const char *limit; /* which limit leaves the least */
} Headroom;

/* How much more memory can be taken before an allocation fails or the kernel kills us. */
Headroom machine_headroom(const char *root);
