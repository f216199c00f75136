/* A view, written in one of the output formats. */
#pragma once

#include "export/result.h"

typedef struct {
    const char *name, *extension;
    /* A failure to write is left in the output; any other is in the scope. */
    bool (*write)(const Export *export);
} ExportFormat;

/* Ends with a NULL name. The first is text. */
extern const ExportFormat EXPORT_FORMATS[];

const ExportFormat *export_named(const char *name);
/* Whether it writes the view's picture, and none of its rows. The format may be NULL. */
bool export_is_picture(const ExportFormat *format, const Request *request);
const ExportFormat *export_for_extension(Text extension);
