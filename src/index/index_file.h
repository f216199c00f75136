/* The file that `ranklet index` writes: a finished trace with its cache, ready to be mapped. It is
 * only a cache itself, and only the build that wrote it reads it. */
#pragma once

#include "base/output.h"
#include "index/provenance.h"

#define INDEX_EXTENSION ".rki"

static inline bool index_is_named(const char *path)
{
    return text_ends(text_of(path), INDEX_EXTENSION);
}

/* Returns false, with errno set, if the depot's file cannot grow. Any other failure is left in the
 * output. */
bool index_file_write(const Trace *trace, const Provenance *provenance, Output *output, Work *work);

/* A file up to this size takes only milliseconds to check. */
enum { INDEX_CHECKED_WHOLE = 32 << 20 };

/* Returns NULL if the file cannot stand for these inputs. The message is then a clause that says
 * why, such as "it is cut short". A file of more than `checked_whole` bytes is checked for damage
 * only as it is used: see base/mapping.h. */
Trace *index_file_open(const char *path, const Provenance *now, size_t checked_whole, Work *work,
                       Error *error);
