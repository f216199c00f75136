#include "trace/trials.h"

#include "base/varint.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *text;
    Colour colour;
} OUTCOMES[OUTCOME_COUNT] = {
    {"masked", 0x009e73}, {"sdc", 0xd55e00},           {"crash", 0x0072b2}, {"hang", 0xe69f00},
    {"trap", 0xcc79a7},   {"potential_due", 0x56b4e9}, {"none", 0x8a8a8a},
};

/* Standard input may be a plain file, but its path does not lead there. */
bool trials_can_be_read_again(const Source *source)
{
    struct stat by_path, opened;
    return source->seekable && stat(source->path, &by_path) == 0 &&
           fstat(source->file, &opened) == 0 && by_path.st_ino == opened.st_ino;
}

void trials_begin(Trace *trace)
{
    trace->trials = series_new(&trace->pool, TRIAL_COLUMNS, 0);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        Name name = trace_name(trace, text_of(OUTCOMES[outcome].text));
        trace->names.list.at[name].colour = OUTCOMES[outcome].colour | HAS_COLOUR;
    }
}

Text trial_bytes(const Hit *hits, size_t hit_count, bool kept, Text lines, Buffer *scratch)
{
    scratch->count = 0;
    if (hit_count || kept)
        varint_add(scratch, hit_count);
    for (size_t i = 0; i < hit_count; i++) {
        varint_add(scratch, hits[i].detector);
        varint_add(scratch, hits[i].kind);
        varint_add(scratch, hits[i].line);
        varint_add(scratch, hits[i].count);
    }
    if (kept)
        buffer_add(scratch, (Text){lines.at, MIN(lines.size, MOST_TRIAL_BYTES)});
    return buffer_text(scratch);
}

int hit_compare(const void *left, const void *right)
{
    const Hit *a = left, *b = right;
    return a->detector == b->detector ? ORDER(a->line, b->line) : ORDER(a->detector, b->detector);
}

Hits trial_hits(const Trace *trace, size_t row)
{
    Text bytes = series_bytes(&trace->trials, row);
    Hits hits = {.at = bytes.at};
    hits.left = bytes.size ? varint_take(&hits.at) : 0;
    return hits;
}

bool hits_next(Hits *hits)
{
    if (!hits->left)
        return false;
    hits->left--;
    hits->hit.detector = varint_take(&hits->at);
    hits->hit.kind = varint_take(&hits->at);
    hits->hit.line = varint_take(&hits->at);
    hits->hit.count = varint_take(&hits->at);
    return true;
}

static bool read_again(const char *path, off_t offset, size_t size, Buffer *lines, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? -1 : pread(file, buffer_room(lines, size), size, offset);
    int cause = errno;
    if (file >= 0)
        close(file);
    if (got < 0)
        return FAIL(error, ERROR_IO, "%s: %s", path, strerror(cause));
    lines->count += (size_t)got;
    return (size_t)got == size ||
           FAIL(error, ERROR_IO, "%s: the file has shrunk since it was read", path);
}

bool trial_lines(const Trace *trace, size_t row, Buffer *lines, Error *error)
{
    int64_t values[TRIAL_COLUMNS];
    series_row(&trace->trials, row, values);
    size_t file = place_file((Place)values[TRIAL_PLACE]);
    size_t size = MIN((size_t)values[TRIAL_LENGTH], MOST_TRIAL_BYTES);
    if (!trace->campaigns.at[file].lines_kept)
        return read_again(trace->files.at[file], values[TRIAL_OFFSET], size, lines, error);
    Hits hits = trial_hits(trace, row);
    while (hits_next(&hits))
        continue;
    buffer_add(lines, text_between(hits.at, text_end(series_bytes(&trace->trials, row))));
    return true;
}

const char *outcome_text(Outcome outcome)
{
    return OUTCOMES[outcome].text;
}

Name outcome_name(const Trace *trace, Outcome outcome)
{
    return names_find(&trace->names, text_of(outcome_text(outcome)));
}

bool outcome_is_possible(const Trace *trace, Outcome outcome)
{
    return outcome != (trials_are_debugged(trace) ? OUTCOME_POTENTIAL_DUE : OUTCOME_TRAP);
}

const char *fate_text(Fate fate)
{
    static const char *const TEXTS[] = {"", "activated", "overwritten", "not_observed"};
    return TEXTS[fate];
}

const char *detectors_text(unsigned detectors)
{
    static const char *const TEXTS[] = {"",       "loop",        "branch",        "loop+branch",
                                        "assign", "loop+assign", "branch+assign", "all"};
    return TEXTS[detectors];
}
