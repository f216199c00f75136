/* The format that a result is written in, and whether a file's name may stand for it. */
#pragma once

#include "export/export.h"
#include "parsers/format.h"

/* One of the two is set. */
typedef struct {
    const ExportFormat *exporter; /* of a view */
    const Writer *writer;         /* of a trace */
} FileFormat;

/* By name, else by the path's extension, else text. `converts` makes .json Chrome's. */
FileFormat file_format_choose(const char *name, const char *path, bool converts);
const char *file_format_name(FileFormat format);
/* Fails if the path's extension is that of another format. The path may be NULL. */
USE_RESULT bool file_format_check_path(FileFormat format, const char *path, Error *error);
