/* A view, written in one of the output formats. */
#pragma once

#include "base/output.h"
#include "export/canvas.h"
#include "views/view.h"

enum { REMARK_BYTES = 512 };

typedef struct {
    const View *view;
    Scope *scope;
    Table *table; /* NULL if the view has none */
    Look look;
    Output *output;
    bool wraps;                /* long lines of prose, at the look's width */
    char remark[REMARK_BYTES]; /* what the user should know about the files once they are written */
} Export;

typedef struct {
    const char *name, *extension;
    /* A failure to write is left in the output; any other is in the scope. */
    bool (*write)(const Export *export);
} ExportFormat;

/* Ends with a NULL name. The first is text. */
extern const ExportFormat EXPORT_FORMATS[];

const ExportFormat *export_named(const char *name);
const ExportFormat *export_for_extension(Text extension);

/* One row's cells between tabs. */
void export_row(const Table *table, const Cell *cells, Buffer *buffer);
