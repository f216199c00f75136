#include "analysis/call_sequence.h"

#include "base/sort.h"

/* With more, the deepest functions are left out: the main loop is far out, and they cost most. */
enum { MOST_SYMBOLS = 1 << 16 };

typedef struct {
    uint64_t path; /* a hash of the names and sites down to it */
    Symbol symbol;
    Time end;
    bool traced; /* its entry is a step, so its exit will be one */
    bool wanted; /* a caller with the wanted name is at or above it */
} Frame;

typedef struct {
    CallSequence sequence;
    Window window;
    const Ids *wanted;
    Dict symbols, pairs;
    ARRAY(Frame) stack;
    uint32_t depth, levels; /* functions are steps only at a depth below the latter */
    uint64_t last_path;
    bool under_wanted; /* the last call was */
} Reader;

static inline uint32_t number_of(Dict *numbers, uint32_t space, uint64_t key)
{
    uint64_t *number = dict_get(numbers, space, KEY(key));
    if (RARELY(!*number))
        *number = numbers->count;
    return (uint32_t)*number - 1;
}

static inline void add_step(Reader *reader, uint64_t path, Symbol symbol, Time start, Time end)
{
    CallSequence *sequence = &reader->sequence;
    uint32_t id = number_of(&reader->symbols, symbol.kind, path);
    if (id == sequence->symbols.count)
        *PUSH(sequence->symbols) = symbol;
    Step last = sequence->steps.count ? LAST(sequence->steps)
                                      : (Step){.end = reader->window.from, .symbol = UINT32_MAX};
    reader->last_path = path;
    start = MAX(start, last.end);
    *PUSH(sequence->steps) = (Step){start, MAX(start, end), last.computed + start - last.end, id,
                                    number_of(&reader->pairs, 0, (uint64_t)last.symbol << 32 | id)};
}

static inline void leave_to(Reader *reader, size_t depth)
{
    while (reader->stack.count > depth) {
        Frame frame = reader->stack.at[--reader->stack.count];
        reader->depth -= frame.traced;
        frame.symbol.kind = SYMBOL_EXIT;
        if (frame.traced && frame.end <= reader->window.to)
            add_step(reader, frame.path, frame.symbol, frame.end, frame.end);
    }
}

static inline bool is_wanted(const Reader *reader, Name name)
{
    for (size_t i = 0; reader->wanted && i < reader->wanted->count; i++)
        if (reader->wanted->at[i] == name)
            return true;
    return false;
}

/* A function that is known only as a caller is taken to be entered at the first call under it. */
static inline void add_call(Reader *reader, const Frame *call, Time start)
{
    Role role = trace_role(reader->sequence.trace, call->symbol.name);
    bool named = is_wanted(reader, call->symbol.name) || (call->wanted && !reader->under_wanted);
    if (!named && role < ROLE_ONE_SIDED)
        return;
    if (!named && role == ROLE_TEST && reader->last_path == call->path) {
        LAST(reader->sequence.steps).end = call->end;
        return;
    }
    reader->under_wanted = call->wanted;
    if (named)
        *PUSH(reader->sequence.named) = (uint32_t)reader->sequence.steps.count;
    add_step(reader, call->path, call->symbol, start, call->end);
}

/* A state such as "computing" or "idle" says what the lane does, and not where in the code. */
static inline bool is_function(Role role, const int64_t *row)
{
    if (row[STATE_FLAGS] & FLAG_SET)
        return false;
    return role == ROLE_NONE || (role == ROLE_COMPUTE && (row[STATE_DEPTH] || row[STATE_SIZE]));
}

/* Returns how many of the rows that follow are to be passed over. */
static inline size_t read_row(Reader *reader, const int64_t *row, bool has_sites)
{
    leave_to(reader, (size_t)row[STATE_DEPTH]);
    Name name = (Name)row[STATE_NAME];
    Role role = trace_role(reader->sequence.trace, name);
    uint32_t site = has_sites ? (uint32_t)row[STATE_DETAIL] : 0;
    Time start = row[STATE_START];
    Frame above = reader->stack.count ? LAST(reader->stack) : (Frame){0};
    Frame frame = {.path = hash_mix(above.path, (uint64_t)site << 32 | name),
                   .symbol = {SYMBOL_CALL, name, site, reader->depth},
                   .end = start + row[STATE_SPAN],
                   .wanted = above.wanted};
    bool inside = start >= reader->window.from;
    /* A rank may begin its loop before the last one has left MPI_Init. */
    if (role == ROLE_INIT && !reader->sequence.steps.count)
        reader->window.from = MIN(reader->window.from, frame.end);
    if (role >= ROLE_MPI) {
        if ((row[STATE_FLAGS] & FLAG_STATUS) == STATUS_OPEN || frame.end > reader->window.to)
            reader->window.to = MAX(start, reader->window.from);
        else if (inside)
            add_call(reader, &frame, start);
        return (size_t)row[STATE_SIZE];
    }
    if (row[STATE_FLAGS] & FLAG_SAMPLED) {
        frame.wanted |= is_wanted(reader, name);
    } else if (inside && ((is_function(role, row) && reader->depth < reader->levels) ||
                          is_wanted(reader, name))) {
        frame.symbol.kind = SYMBOL_ENTRY;
        frame.traced = true;
        reader->depth++;
        if (is_wanted(reader, name))
            *PUSH(reader->sequence.named) = (uint32_t)reader->sequence.steps.count;
        add_step(reader, frame.path, frame.symbol, start, start);
    }
    *PUSH(reader->stack) = frame;
    return 0;
}

static inline bool is_crowded(const Reader *reader)
{
    return reader->symbols.count > MOST_SYMBOLS && reader->levels > 1;
}

HOT static void read_rows(Reader *reader, const Track *track, Work *work)
{
    bool has_sites = trace_type(reader->sequence.trace, track->type)->detail == DETAIL_SITE;
    SeriesReader *rows = NEW(SeriesReader, 1);
    series_reader_start(rows, &track->rows);
    for (size_t at = 0, read = 0;
         at < track->rows.count && read < UINT32_MAX / 2 && work_step(work, read); at++, read++) {
        int64_t row[STATE_COLUMNS] = {0};
        if (track->rows.columns > FLAT_COLUMNS)
            memcpy(row, series_read(rows, at), sizeof row);
        else
            memcpy(row, series_read(rows, at), FLAT_COLUMNS * sizeof *row);
        if (row[STATE_START] > reader->window.to || is_crowded(reader))
            break;
        at += read_row(reader, row, has_sites);
    }
    free(rows);
}

/* As many as hold half of the symbols, but at most half as many as before, and at least one. */
static uint32_t fewer_levels(const Reader *reader)
{
    size_t count = reader->sequence.symbols.count;
    Keyed *depths = NEW_RAW(Keyed, count);
    for (size_t i = 0; i < count; i++)
        depths[i] = (Keyed){reader->sequence.symbols.at[i].depth};
    sort_keyed(depths, count);
    int64_t middle = depths[count / 2].key;
    free(depths);
    return (uint32_t)CLAMP(middle, 1, reader->levels / 2);
}

static void reader_free(Reader *reader)
{
    dict_free(&reader->symbols);
    dict_free(&reader->pairs);
    free(reader->stack.at);
}

CallSequence sequence_read(const Trace *trace, const Track *track, Window window, const Ids *wanted,
                           Work *work)
{
    Reader reader;
    for (uint32_t levels = UINT32_MAX;;) {
        reader =
            (Reader){.sequence.trace = trace, .window = window, .wanted = wanted, .levels = levels};
        read_rows(&reader, track, work);
        if (!is_crowded(&reader))
            break;
        levels = fewer_levels(&reader);
        sequence_free(&reader.sequence);
        reader_free(&reader);
    }
    leave_to(&reader, 0);
    add_step(&reader, 0, (Symbol){SYMBOL_EXIT}, reader.window.to, reader.window.to);
    reader.sequence.steps.count--;
    reader.sequence.pairs = reader.pairs.count;
    reader_free(&reader);
    return reader.sequence;
}

void sequence_free(CallSequence *sequence)
{
    free(sequence->symbols.at);
    free(sequence->steps.at);
    free(sequence->named.at);
}
