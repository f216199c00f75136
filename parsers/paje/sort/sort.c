/* Puts the lines of Paje files in time order, without changing any.
 *
 * Each stretch of a file is keyed and sorted alone. A piece of the output then gathers one range
 * of times from all stretches. */
#include "parsers/paje/sort/input.h"

#include <math.h>

enum { SAMPLE_LINES = 64, PIECE_SAMPLES = 256, PIECE_STRETCHES = 16, USUAL_IDS = 1 << 16 };

/* Every time has a greater key than these. */
#define KEY_FIRST INT64_MIN
#define KEY_FOLLOWS (INT64_MIN + 1)

/* An item holds, from the top: the stretch, the line's offset in it, its size or 0 if it is long,
 * and whether other times may have the same key. */
enum { ROUNDED = 1, SIZE_BITS = 12, OFFSET_SHIFT = 1 + SIZE_BITS, OFFSET_BITS = 28 };
enum { STRETCH_SHIFT = OFFSET_SHIFT + OFFSET_BITS };

typedef struct {
    Keyed entry;
    Decimal time;
} Tied;

typedef struct {
    Buffer padded;
    Ids ends;
    Words words;
    ARRAY(Keyed) gathered;
    ARRAY(Tied) tied;
    char apart[THREADS_APART];
} SortWorker;

typedef struct {
    SortInput input;
    const Scanner *scanner;
    SortWorker *workers;
    bool usual[USUAL_IDS]; /* by id of one or two bytes: a record that starts with its time */
    ARRAY(int64_t) bounds;
    int64_t greatest;
} Sort;

typedef enum { LINE_FIRST, LINE_TIMED, LINE_OTHER } LineKind;

static LineKind read_slowly(const Sort *sort, Words *words, Text line, Decimal *time)
{
    if (text_starts(text_trim(line), "%"))
        return LINE_FIRST;
    paje_split(sort->scanner, line, words);
    const Definition *definition =
        words->count ? paje_definition(&sort->input.header, words->at[0]) : NULL;
    if (!definition)
        return LINE_OTHER;
    if (definition->event <= PajeCreateContainer || definition->event == PajeTraceFile)
        return LINE_FIRST;
    Text word = paje_field(definition, words, PAJE_TIME);
    return number_take_decimal(&word, time) ? LINE_TIMED : LINE_OTHER;
}

static void find_usual_ids(Sort *sort)
{
    for (uint32_t id = 0; id < USUAL_IDS; id++) {
        Text word = {(const char *)&id, id >> 8 ? 2 : 1};
        const Definition *definition = paje_definition(&sort->input.header, word);
        sort->usual[id] = definition && definition->event >= PajeSetState &&
                          definition->word_of[PAJE_TIME] == 1 && word.at[0] > '%' &&
                          word.at[word.size - 1] > '%';
    }
}

/* The line is padded. */
static inline LineKind read_line(const Sort *sort, Words *words, Text line, Decimal *time)
{
    size_t size = is_blank(line.at[1]) ? 1 : 2;
    if (size < line.size && is_blank(line.at[size]) &&
        sort->usual[load32(line.at) & ((1U << 8 * size) - 1)]) {
        int64_t digits;
        const char *end = scan_decimal(line.at + size + 1, &digits, &time->decimals);
        time->digits = digits;
        if (end && is_blank(*end))
            return LINE_TIMED;
    }
    return read_slowly(sort, words, line, time);
}

/* The nearest double orders times of any spelling, and tells apart all of up to 15 digits. */
static inline int64_t key_of(Decimal time, bool *rounded)
{
    const int64_t limit = POWER_OF_TEN[15];
    while (time.digits >= limit && time.digits <= INT64_MAX && (int64_t)time.digits % 10 == 0)
        time = (Decimal){(int64_t)time.digits / 10, time.decimals - 1};
    *rounded = time.digits >= limit || time.digits <= -limit || abs(time.decimals) > 200;
    int64_t size = real_bits(fabs(decimal_real(time)));
    return time.digits < 0 ? -size : size;
}

static Text pad(Buffer *padded, Text text)
{
    padded->count = 0;
    buffer_repeat(padded, '\n', SCAN_PADDING);
    buffer_add(padded, text);
    buffer_repeat(padded, '\n', SCAN_PADDING + 1);
    return (Text){padded->at + SCAN_PADDING, text.size + !text_ends(text, "\n")};
}

/* A line without a time stays behind the record before it. */
static void key_stretch(void *context, size_t index, size_t id)
{
    Sort *sort = context;
    SortWorker *worker = &sort->workers[id];
    Stretch *stretch = &sort->input.stretches.at[index];
    Text text = pad(&worker->padded, stretch->text);
    scan_lines(sort->scanner, text, &worker->ends);
    Keyed *lines = NEW_RAW(Keyed, worker->ends.count);
    int64_t key = KEY_FOLLOWS;
    for (size_t i = 0, start = 0; i < worker->ends.count; start = worker->ends.at[i++] + 1) {
        Decimal time;
        bool rounded = false;
        Text line = {text.at + start, worker->ends.at[i] - start};
        LineKind kind = read_line(sort, &worker->words, line, &time);
        key = kind == LINE_TIMED ? key_of(time, &rounded) : key;
        size_t size = (line.size + 1) >> SIZE_BITS ? 0 : line.size + 1;
        lines[i] = (Keyed){kind == LINE_FIRST ? KEY_FIRST : key,
                           index << STRETCH_SHIFT | start << OFFSET_SHIFT | size << 1 | rounded};
    }
    *stretch = (Stretch){stretch->text, stretch->opens_file, lines, worker->ends.count, key};
}

static void settle_followers(Sort *sort)
{
    int64_t key = KEY_FIRST;
    EACH (stretch, sort->input.stretches) {
        key = stretch->opens_file ? KEY_FIRST : key;
        for (size_t i = 0; i < stretch->count && stretch->lines[i].key <= KEY_FOLLOWS; i++)
            if (stretch->lines[i].key == KEY_FOLLOWS)
                stretch->lines[i].key = key;
        key = stretch->last_key == KEY_FOLLOWS ? key : stretch->last_key;
    }
}

static void sort_stretch(void *context, size_t index, size_t worker)
{
    (void)worker;
    const Stretch *stretch = &((Sort *)context)->input.stretches.at[index];
    sort_keyed(stretch->lines, stretch->count);
}

static void choose_bounds(Sort *sort)
{
    ARRAY(Keyed) samples = {0};
    sort->greatest = KEY_FIRST;
    EACH (stretch, sort->input.stretches) {
        for (size_t i = 0; i < stretch->count; i += SAMPLE_LINES)
            *PUSH(samples) = stretch->lines[i];
        sort->greatest = MAX(sort->greatest, stretch->lines[stretch->count - 1].key);
    }
    sort_keyed(samples.at, samples.count);
    size_t stride = PIECE_SAMPLES + sort->input.stretches.count / PIECE_STRETCHES;
    *PUSH(sort->bounds) = KEY_FIRST;
    for (size_t i = stride; i < samples.count; i += stride)
        if (samples.at[i].key > LAST(sort->bounds))
            *PUSH(sort->bounds) = samples.at[i].key;
    *PUSH(sort->bounds) = INT64_MAX;
    free(samples.at);
}

static const Keyed *find_key(const Stretch *stretch, int64_t key)
{
    const Keyed *low = stretch->lines, *high = low + stretch->count;
    if (low->key >= key || high[-1].key < key)
        return low->key >= key ? low : high;
    while (low < high) {
        const Keyed *middle = low + (high - low) / 2;
        if (middle->key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* With its newline, if it has one. */
static inline Text line_of(const Sort *sort, const Keyed *entry)
{
    Text rest = text_after(sort->input.stretches.at[entry->item >> STRETCH_SHIFT].text,
                           entry->item >> OFFSET_SHIFT & ((1 << OFFSET_BITS) - 1));
    size_t size = entry->item >> 1 & ((1 << SIZE_BITS) - 1);
    if (size)
        return (Text){rest.at, MIN(size, rest.size)};
    const char *newline = memchr(rest.at, '\n', rest.size);
    return newline ? text_between(rest.at, newline + 1) : rest;
}

/* Gives all times but 0 the same number of digits. */
static Decimal widened(Decimal time)
{
    const Wide least = (Wide)POWER_OF_TEN[15] * POWER_OF_TEN[15];
    while (time.digits && time.digits < least && time.digits > -least)
        time = (Decimal){time.digits * 10, time.decimals + 1};
    return time;
}

static int by_exact_time(const void *a, const void *b)
{
    const Tied *left = a, *right = b;
    int sign = ORDER(left->time.digits, 0), order = ORDER(sign, ORDER(right->time.digits, 0));
    order = order ? order : sign * ORDER(right->time.decimals, left->time.decimals);
    order = order ? order : ORDER(left->time.digits, right->time.digits);
    return order ? order : ORDER(left->entry.item, right->entry.item);
}

static void order_tie(const Sort *sort, SortWorker *worker, Keyed *entries, size_t count)
{
    Decimal time = {0}, read;
    worker->tied.count = 0;
    for (size_t i = 0; i < count; i++) {
        Text line = pad(&worker->padded, line_of(sort, &entries[i]));
        if (read_line(sort, &worker->words, (Text){line.at, line.size - 1}, &read) == LINE_TIMED)
            time = widened(read);
        *PUSH(worker->tied) = (Tied){entries[i], time};
    }
    SORT(worker->tied, by_exact_time);
    for (size_t i = 0; i < count; i++)
        entries[i] = worker->tied.at[i].entry;
}

static void order_ties(const Sort *sort, SortWorker *worker)
{
    Keyed *entries = worker->gathered.at;
    for (size_t from = 0, to; from < worker->gathered.count; from = to) {
        bool rounded = false;
        for (to = from; to < worker->gathered.count && entries[to].key == entries[from].key; to++)
            rounded |= entries[to].item & ROUNDED;
        if (rounded && to - from > 1)
            order_tie(sort, worker, entries + from, to - from);
    }
}

static void make_piece(void *context, size_t piece, size_t id, Buffer *into)
{
    const Sort *sort = context;
    SortWorker *worker = &sort->workers[id];
    worker->gathered.count = 0;
    EACH (stretch, sort->input.stretches) {
        const Keyed *from = find_key(stretch, sort->bounds.at[piece]);
        size_t count = (size_t)(find_key(stretch, sort->bounds.at[piece + 1]) - from);
        RESERVE(worker->gathered, count);
        memcpy(worker->gathered.at + worker->gathered.count, from, count * sizeof *from);
        worker->gathered.count += count;
    }
    sort_keyed(worker->gathered.at, worker->gathered.count);
    order_ties(sort, worker);
    EACH (entry, worker->gathered) {
        __builtin_prefetch(line_of(sort, entry + MIN(&LAST(worker->gathered) - entry, 16)).at);
        buffer_add(into, line_of(sort, entry));
        /* Only the very last line can do without a newline. */
        if (RARELY(LAST(*into) != '\n') &&
            (entry != &LAST(worker->gathered) || entry->key != sort->greatest))
            buffer_byte(into, '\n');
    }
}

static bool write_sorted(Sort *sort, Output *output, Work *work, Error *error)
{
    find_usual_ids(sort);
    work_each(work, sort->input.stretches.count, key_stretch, sort);
    if (!work_finished(work, error))
        return false;
    settle_followers(sort);
    work_all(work, sort->input.stretches.count, sort_stretch, sort);
    choose_bounds(sort);
    output_write(output, sort->input.mark);
    output_pieces(output, work, sort->bounds.count - 1, make_piece, sort);
    if (output->error.kind)
        *error = output->error;
    return !output->error.kind;
}

bool paje_sort(const Paths *paths, const Format *const *formats, Output *output, Work *work,
               Error *error)
{
    Sort sort = {
        .input.formats = formats, .scanner = scan_best(), .workers = NEW(SortWorker, work->jobs)};
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++)
        done = sort_input_add(&sort.input, paths->at[i], work, error);
    done = done && write_sorted(&sort, output, work, error);
    for (SortWorker *worker = sort.workers; worker < sort.workers + work->jobs; worker++) {
        buffer_free(&worker->padded);
        free(worker->ends.at);
        free(worker->gathered.at);
        free(worker->tied.at);
        free(worker->words.at);
    }
    free(sort.workers);
    free(sort.bounds.at);
    sort_input_free(&sort.input);
    return done;
}
