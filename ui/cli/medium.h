/* The format that a result is written in, and whether a file's name may stand for it. */
#pragma once

#include "export/export.h"
#include "parsers/format.h"

/* One of the two is set. */
typedef struct {
    const ExportFormat *format;
    const Writer *writer;
} Medium;

/* By name, else by the path's extension, else text. `converts` makes .json Chrome's. */
Medium medium_choose(const char *name, const char *path, bool converts);
const char *medium_name(Medium medium);
/* Fails if the path's extension is that of another format. The path may be NULL. */
USE_RESULT bool medium_check_path(Medium medium, const char *path, Error *error);
