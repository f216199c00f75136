/* What a format provides. formats.c lists them all. */
#pragma once

#include "base/output.h"
#include "base/path.h"
#include "load/reading.h"

typedef struct Format Format;

typedef struct {
    const char *format; /* NULL recognises it */
    const char *pcf, *row, *time_unit, *memory_pattern;
    const Keep *keep;
    bool as_written; /* a format's variant is not used */
    LoadLimits limits;
    const Format *const *formats; /* to choose from, ending with NULL; NULL is FORMATS */
} LoadOptions;

/* A job's output may hold lines of several formats, so those that ask the most are tried first. */
typedef enum {
    EVIDENCE_HEADER,       /* the file begins with a signature */
    EVIDENCE_MARKED_LINE,  /* some line has the format's own words, and the file is all its own */
    EVIDENCE_COLUMNS,      /* some line has its many columns */
    EVIDENCE_FIRST_LINES,  /* one of the first lines has its fields */
    EVIDENCE_AMONG_OUTPUT, /* its lines are printed among those of any program */
    EVIDENCE_KINDS,
} Evidence;

struct Format {
    const char *name;  /* for --input-format */
    const char *title; /* in messages; neighbours in the list may share one */
    bool is_log;       /* and not a trace, in messages */
    bool one_file;     /* a run is never spread over several */
    bool pools;        /* files of several runs are read together, so none is refused */
    bool reads_path;   /* a file's name and directory say what its records are of */

    /* Whether the first bytes of a file look like this format. With `read_path` it is optional. */
    bool (*probe)(Text head);
    Evidence evidence;
    /* Optional. Another reader, for the files of this format that its own `probe` takes. */
    const Format *variant;
    /* Optional. If the user's path is a directory or a further file of a trace in this format, the
     * path to read in its place; else NULL. */
    const char *(*locate)(const char *path, Arena *arena);
    /* Optional. Whether an option says that every file is of this format, whatever it holds. */
    bool (*is_implied)(const LoadOptions *options);

    void *(*begin)(Builder *builder, const LoadOptions *options);
    /* Reads some files of the run, and may be called again for more. A failure is left in the
     * builder. After a stop it need not begin any but the first. */
    void (*read)(void *reader, Source *sources, size_t count);
    /* For a format that opens its own files. It gets what `locate` gave, and `read` gets only a
     * file that `probe` knows and `locate` does not. */
    void (*read_path)(void *reader, const char *path);
    /* Completes what depends on the whole input, and frees the reader. */
    void (*end)(void *reader);
    /* Optional. Says what the records mean, where that needs a look at the finished tracks. */
    bool (*describe)(Trace *trace, Error *error);

    /* Optional. Writes the files as one, with their lines in time order. With `formats` it can
     * say what a file is that is not its own. */
    bool (*sort)(const Paths *paths, const Format *const *formats, Output *output, Work *work,
                 Error *error);
};

typedef struct {
    const Trace *trace;
    const Selection *selection;
    TypeId type; /* the only one to write, or NO_TYPE */
    Work *work;
    bool alone;        /* its companions are not written */
    bool extra_fields; /* pjdump */
    int decimals;      /* pjdump */
    Ids elided;        /* getfuncstack */
    Text source_root;  /* getfuncstack */
    Window main_part;  /* for a note; empty if none is needed */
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

/* The formats that writers and commands treat as their own. */
extern const Format PARAVER, PARAVER_IN_PAJE, PAJE, MPICH;
extern const Writer PARAVER_WRITER, PAJE_WRITER, PJDUMP_WRITER, CHROME_WRITER, GETFUNCSTACK_WRITER;

/* Each ends with NULL. */
extern const Format *const FORMATS[];
extern const Writer *const WRITERS[];

/* The names of FORMATS, between blanks. */
extern const char FORMAT_NAMES[];

const Format *format_named(const Format *const *formats, const char *name);
/* The one of `formats` that the first bytes of a file look like, or NULL. */
const Format *format_recognise(const Format *const *formats, Text head);
/* Appends the like of "not a Paraver or Paje trace, nor an MPICH log". */
void format_deny_all(const Format *const *formats, Buffer *text);
const Writer *writer_named(const char *name);
const Writer *writer_for_extension(Text extension);
