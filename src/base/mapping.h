/* A file in memory, of which no byte can be read before it has matched its checksum.
 *
 * Checking gigabytes takes longer than most questions do. So the pages start out unreadable, and
 * the first access to one faults into a handler that checks it and lets the access go on. The
 * readers need not know. A system call does not fault but fails, so it must be given a copy. */
#pragma once

#include "base/text.h"
#include "base/work.h"

/* Each chunk of so many bytes has a checksum. It is a multiple of every page size. */
enum { MAPPING_CHUNK = 64 << 10 };

typedef struct Mapping Mapping;

/* Maps the first chunks of the file, one for each checksum. It takes over the descriptor and the
 * checksums. Returns NULL, with errno set, on failure. */
Mapping *mapping_open(int file, uint32_t *checksums, size_t chunks);
void mapping_close(Mapping *mapping);
/* Only what has been checked can be read, until the mapping is guarded. */
Text mapping_bytes(const Mapping *mapping);
/* Checks the bytes from an offset to the end. */
USE_RESULT bool mapping_check_from(Mapping *mapping, size_t offset, Work *work);

/* Ends as damage does if someone has written to the file since it was opened. What was checked may
 * then be anything. We never do that, but cp does. */
void mapping_require_unchanged(const Mapping *mapping);

/* From now on the rest is checked as it is read. Only one mapping can be guarded at a time. */
void mapping_guard(Mapping *mapping);
/* Says what happens when that finds damage, on whichever thread. `end` must be safe in a signal
 * handler. Without this, or if it returns, the process aborts. */
void mapping_on_damage(void (*end)(void));
/* Whether the address is in the guarded mapping. A bus error there means that its file was cut. */
bool mapping_guards(const void *address);
/* Whether damage may yet be found. */
bool mapping_is_in_doubt(void);
/* Checks all of the guarded mapping now, if there is one. */
void mapping_end_doubt(size_t jobs);
