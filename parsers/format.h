/* What a format provides. formats.c lists them all. */
#pragma once

#include "base/output.h"
#include "load/builder.h"

typedef struct {
    const char *format; /* NULL recognises it */
    const char *pcf, *row, *time_unit, *memory_pattern;
    const Keep *keep;
    size_t block_bytes; /* 0 is the default */
} LoadOptions;

typedef struct {
    const char *name;
    bool one_file; /* a run is never spread over several */
    /* Whether the first bytes of a file look like this format. */
    bool (*probe)(Text head);
    void *(*begin)(Builder *builder, const LoadOptions *options);
    /* A failure is left in the builder. */
    void (*read)(void *reader, Source *source);
    /* Completes what depends on the whole input, and frees the reader. */
    void (*end)(void *reader);
    bool reads_path; /* a file's name and directory say what its records are of */
} Format;

typedef struct {
    const Trace *trace;
    const Selection *selection;
    TypeId type; /* the only one to write, or NO_TYPE */
    Work *work;
    bool extra_fields; /* pjdump */
    int decimals;      /* pjdump */
    Ids elided;        /* getfuncstack */
    Text source_root;  /* getfuncstack */
} WriteRequest;

enum { MOST_OUTPUTS = 3 };

typedef struct {
    const char *name;
    const char *extensions[MOST_OUTPUTS]; /* of the file and of its companions */
    /* Types that have to be made first, other than the recorded ones. */
    Ids (*needs)(const Trace *trace);
    /* A failure is left in the outputs. */
    void (*write)(const WriteRequest *request, Output *outputs);
} Writer;

extern const Format PARAVER, PAJE, MPICH, GPU_QIN, NVBITFI, SASSIFI, FRSS;
extern const Writer PARAVER_WRITER, PAJE_WRITER, PJDUMP_WRITER, CHROME_WRITER, GETFUNCSTACK_WRITER;

/* Each ends with NULL. */
extern const Format *const FORMATS[];
extern const Writer *const WRITERS[];

const Format *format_named(const char *name);
const Format *format_recognise(Text head);
const Writer *writer_named(const char *name);
const Writer *writer_for_extension(Text extension);
