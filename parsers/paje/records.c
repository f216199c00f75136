#include "parsers/paje/records.h"

#include "base/varint.h"
#include "parsers/meaning_note.h"
#include "parsers/paje/entities.h"
#include "parsers/paje/operands.h"

/* Most lines repeat an earlier one but for the time and perhaps the last words. So there are three
 * ways to read one. A short change is found whole, as a CachedLine. Else the operands are
 * found by the text between the time and the varying words. Else each word is looked up. */

enum { MOST_OPERANDS = 1 << 20, NEVER_REMEMBERED = UINT8_MAX };

static const Operation OPERATIONS[PajeUnknown] = {
    [PajeSetState] = OP_SET,     [PajePushState] = OP_PUSH,  [PajePopState] = OP_POP,
    [PajeResetState] = OP_RESET, [PajeSetVariable] = OP_SET, [PajeAddVariable] = OP_ADD,
    [PajeSubVariable] = OP_ADD,
};

static inline char *put_text(char *out, Text text)
{
    out = varint_put(out, text.size);
    /* Words lie in a padded block, and the record has room to spare. */
    if (text.size <= 16)
        memcpy(out, text.at, 16);
    else
        memcpy(out, text.at, text.size);
    return out + text.size;
}

static inline Text word_at(const PajeLine *line, size_t word)
{
    return word < line->words->count ? line->words->at[word]
                                     : (Text){line->batch->block.text.at, 0};
}

static inline char *put_extras(const PajeLine *line, char *out)
{
    const Definition *definition = line->definition;
    if (definition->extra_count)
        out = varint_put(out, definition->extra_list);
    for (size_t i = 0; i < definition->extra_count; i++)
        out = put_text(out, word_at(line, definition->extras[i].word));
    return out;
}

static inline bool read_real(Text word, double *value)
{
    int64_t digits;
    int decimals;
    if (scan_decimal(word.at, &digits, &decimals) != text_end(word))
        return number_real(word, value);
    *value = digits >> 53 ? decimal_real((Decimal){digits, decimals})
                          : (double)digits / (double)POWER_OF_TEN[decimals];
    return true;
}

static bool read_lead(const PajeLine *line, size_t word, int64_t *shift)
{
    return meaning_note_read_lead(word_at(line, word), line->batch->decimals, shift);
}

/* As for DETAIL_COLLECTIVE. */
static int64_t read_collective(const PajeLine *line, size_t word)
{
    int64_t id;
    if (text_is(word_at(line, word), "unpaired"))
        return COLLECTIVE_UNPAIRED;
    return number_signed(word_at(line, word), &id) && id >= -1 && id <= UINT32_MAX
               ? 2 * (id + 1) + text_is(word_at(line, word + 1), "1")
               : 0;
}

static inline void fill_link(const PajeLine *line, const Operands *operands, int64_t *values)
{
    const Definition *definition = line->definition;
    values[MESSAGE_SPAN] = values[MESSAGE_ASKED_SEND] = values[MESSAGE_ASKED_RECEIVE] = 0;
    values[MESSAGE_TO] = values[MESSAGE_TO_DETAIL] = 0;
    values[MESSAGE_NAME] = operands->name;
    values[MESSAGE_BYTES] = operands->bytes;
    values[MESSAGE_TAG] = operands->tag;
    values[MESSAGE_FLAGS] = operands->known | HAS_HOLDER;
    values[MESSAGE_FROM_DETAIL] = operands->holder;
    if (definition->size_word &&
        number_signed(word_at(line, definition->size_word), &values[MESSAGE_BYTES]))
        values[MESSAGE_FLAGS] |= values[MESSAGE_BYTES] >= 0 ? HAS_BYTES : 0;
    if (definition->tag_word
            ? number_signed(word_at(line, definition->tag_word), &values[MESSAGE_TAG])
            : operands->read_link_key && definition->event == PajeStartLink &&
                  operands->read_link_key(word_at(line, definition->word_of[PAJE_KEY]),
                                          &values[MESSAGE_TAG]))
        values[MESSAGE_FLAGS] |= HAS_TAG;
    if (RARELY(definition->leads_word) &&
        read_lead(line, definition->leads_word, &values[MESSAGE_ASKED_SEND]) &&
        read_lead(line, definition->leads_word + 1, &values[MESSAGE_ASKED_RECEIVE]))
        values[MESSAGE_FLAGS] |= HAS_LOGICAL;
}

static inline bool fill_change(const PajeLine *line, const Operands *operands, int64_t *values)
{
    PajeEvent event = line->definition->event;
    values[RAW_VALUE] = operands->name;
    values[RAW_DETAIL] = RARELY(line->definition->communicator_word) && event == PajePushState
                             ? read_collective(line, line->definition->communicator_word)
                             : 0;
    values[RAW_OPERATION] = OPERATIONS[event];
    if (event < PajeSetVariable)
        return true;
    Text word = word_at(line, line->definition->word_of[PAJE_VALUE]);
    double value;
    if (!read_real(word, &value)) {
        batch_problem(line->batch, PROBLEM_MALFORMED,
                      "the value '%.*s' is not a number; the line is skipped", SHOWN(word));
        return false;
    }
    values[RAW_VALUE] = real_bits(event == PajeSubVariable ? -value : value);
    return true;
}

/* For an event, the operands' name is its shape, which fill_change puts in the right column.
 * Returns NULL if the line is skipped. */
static inline const Record *emit(const PajeLine *line, const Operands *operands, Time time,
                                 size_t line_size)
{
    const Definition *definition = line->definition;
    PajeEvent event = definition->event;
    RecordKind kind = event == PajeStartLink  ? RECORD_LINK_START
                      : event == PajeEndLink  ? RECORD_LINK_END
                      : event == PajeNewEvent ? RECORD_EVENT
                                              : RECORD_CHANGE;
    Record *record = batch_begin(line->batch, kind, operands->lane, operands->type,
                                 line_size + 4 * (size_t)definition->words + 32);
    char *bytes = batch_bytes(record, kind), *out = bytes;
    record->values[RAW_TIME] = time;
    if (event >= PajeStartLink) {
        fill_link(line, operands, record->values);
        out = put_text(out, word_at(line, definition->word_of[PAJE_KEY]));
    } else if (!fill_change(line, operands, record->values)) {
        return NULL;
    } else if (event == PajeNewEvent) {
        out = put_text(out, word_at(line, definition->word_of[PAJE_VALUE]));
    }
    batch_end(line->batch, record, kind, (size_t)(put_extras(line, out) - bytes));
    return record;
}

/* How many words at the end differ from line to line, if the time comes first and all else is
 * an operand. */
static uint8_t varying_words(const Definition *definition)
{
    if (definition->event < PajeSetState || definition->event == PajeUnknown ||
        definition->word_of[PAJE_TIME] != 1 || definition->words >= SCAN_MOST_WORDS)
        return NEVER_REMEMBERED;
    bool free_value = definition->kind == KIND_EVENT || definition->kind == KIND_COUNTER;
    size_t fixed = 0, last = 0;
    for (PajeField field = 0; field < PAJE_FIELDS; field++) {
        if (definition->word_of[field] && field != PAJE_KEY &&
            !(field == PAJE_VALUE && free_value)) {
            fixed++;
            last = MAX(last, definition->word_of[field]);
        }
    }
    return last == fixed && last > 1 ? (uint8_t)(definition->words - 1 - last) : NEVER_REMEMBERED;
}

static inline bool is_gap(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* The id's bytes as a number, or 0 unless it has one to three and a blank after it. */
static inline uint32_t short_id(const char *at, const char **after)
{
    size_t size = is_gap(at[1]) ? 1 : is_gap(at[2]) ? 2 : is_gap(at[3]) ? 3 : 0;
    *after = at + size + 1;
    return load32(at) & ((1U << 8 * size) - 1);
}

static inline IdSlot *slot_of(PajeWorker *worker, uint32_t id)
{
    return &worker->slots[id * 0x9e3779b1U >> 24];
}

/* Finds the operands' words after the time, and puts the varying ones in their places. */
static inline bool split_quickly(const PajeLine *line, size_t varying, Text rest, Text *fixed)
{
    Words *words = &worker_of(line)->words;
    size_t count = line->definition->words;
    *fixed = rest;
    if (varying == 1) {
        const char *end = text_end(text_trim_end(rest)), *start = scan_word_before(end);
        words->at[count - 1] = text_between(start, end);
        words->count = count;
        *fixed = text_between(rest.at, start);
        return start > rest.at && start < end && is_gap(start[-1]);
    }
    if (varying) {
        words->count = 2 + scan_words(line->batch->builder->scanner, rest, words->at + 2);
        if (words->count != count)
            return false;
        *fixed = text_between(rest.at, words->at[count - varying].at);
    }
    return true;
}

static inline void add_change(Batch *batch, const LineChange *change, Time time)
{
    Record *record = batch_begin(batch, RECORD_CHANGE, change->lane, change->type, 0);
    batch_end(batch, record, RECORD_CHANGE, 0);
    record->values[RAW_TIME] = time;
    record->values[RAW_VALUE] = change->value;
    record->values[RAW_DETAIL] = 0;
    record->values[RAW_OPERATION] = change->operation;
    batch_see(batch, time);
}

/* What a line's operands are remembered by. */
typedef struct {
    const IdSlot *slot;
    Text text;
} OperandKey;

/* Returns false if the line needs the slow way, leaving a key if it can then be remembered. Else it
 * sets `record`, unless the line is skipped. */
static inline bool read_quickly(PajeLine *line, PajeWorker *worker, Text text, LineStart start,
                                OperandKey *key, const Record **record)
{
    const char *at;
    uint32_t id = short_id(text.at, &at);
    const IdSlot *slot = slot_of(worker, id);
    if (slot->id != id || !slot->definition)
        return false;
    while (RARELY(is_gap(*at)))
        at++;
    const char *end = start.decimal_end ? text.at + start.decimal_end : at;
    while (!start.decimal_end && *end > '#')
        end++;
    line->definition = slot->definition;
    if (!is_gap(*end) ||
        !split_quickly(line, slot->varying, text_between(end, text_end(text)), &key->text))
        return false;
    const uint64_t *known = dict_find(&worker->by_rest, id, key->text);
    key->slot = slot;
    if (RARELY(!known))
        return false;
    Time time = start.digits;
    if (start.decimal_end)
        batch_see(line->batch, time);
    if (start.decimal_end || paje_time(line, text_between(at, end), &time))
        *record = emit(line, &worker->operands.at[*known], time, text.size);
    return true;
}

/* Only the fields of definitions that some line uses are listed in the trace. */
static const Definition *first_use(const PajeLine *line, Text id)
{
    Trace *trace = operands_catch_up(line->paje, line->batch);
    const Definition *definition = paje_definition(&line->paje->header, id);
    if (!definition)
        return NULL;
    batch_remember(line->batch, CACHED_DEFINITIONS, id, (uintptr_t)definition);
    for (size_t i = 0; definition->extra_list && i < definition->extra_count; i++)
        trace_add_field(trace, (TypeKind)definition->kind,
                        trace->lists.at[definition->extra_list].at[i]);
    return definition;
}

static const Definition *find_definition(const PajeLine *line, Text text)
{
    Text word = line->words->at[0];
    const uint64_t *known = batch_find(line->batch, CACHED_DEFINITIONS, word);
    const Definition *definition = known ? NULL : first_use(line, word);
    if (known)
        memcpy((void *)&definition, known, sizeof(Definition *));
    const char *after;
    uint32_t id = short_id(text.at, &after);
    IdSlot *slot = slot_of(worker_of(line), id);
    if (definition && !slot->definition && id && after == text_end(word) + 1 &&
        varying_words(definition) != NEVER_REMEMBERED)
        *slot = (IdSlot){id, varying_words(definition), definition};
    return definition;
}

/* Returns whether the line can be read, and clears `whole` if its length is off. */
static bool check_length(const PajeLine *line, bool *whole)
{
    const Definition *definition = line->definition;
    size_t count = line->words->count;
    if (!definition || definition->event == PajeUnknown) {
        batch_problem(line->batch, PROBLEM_UNKNOWN_RECORD,
                      "event id '%.*s' is not defined as a Paje event; skipped",
                      SHOWN(line->words->at[0]));
        return false;
    }
    /* What a cut took from the last line would otherwise change its meaning. */
    bool is_cut =
        line->batch->block.lacks_newline && line->batch->line == line->batch->line_ends.count;
    bool usable = count >= (is_cut ? definition->words : definition->needed);
    *whole = count == definition->words;
    if (count < definition->words)
        batch_problem(line->batch, PROBLEM_SHORT, "%zu fields where the definition has %d; %s",
                      count - 1, (int)definition->words - 1,
                      usable ? "the rest are left empty" : "skipped");
    else if (count > definition->words)
        batch_problem(line->batch, PROBLEM_SURPLUS,
                      "%zu fields where the definition has %d; the rest are dropped", count - 1,
                      (int)definition->words - 1);
    return usable;
}

static uint32_t event_shape(const PajeLine *line, TypeId type)
{
    const uint64_t *known = batch_find(line->batch, CACHED_SHAPES, KEY(type));
    return (
        uint32_t)(known ? *known
                        : batch_remember(line->batch, CACHED_SHAPES, KEY(type),
                                         trace_list(line->paje->trace, &(uint32_t){2 * type}, 1)));
}

static void read_happening(const PajeLine *line, Text text, const OperandKey *key, bool lasting)
{
    PajeWorker *worker = worker_of(line);
    Operands operands;
    Time time;
    if (!operands_find(line, &operands, &lasting))
        return;
    if (line->definition->event == PajeNewEvent)
        operands.name = event_shape(line, operands.type);
    if (!paje_time(line, line_field(line, PAJE_TIME), &time))
        return;
    operands_note_record(line, &operands);
    emit(line, &operands, time, text.size);
    /* A quote or a comment among the operands could swallow the varying words. */
    bool sound = key->slot && (!key->slot->varying ||
                               line->words->at[line->words->count - key->slot->varying].at ==
                                   text_end(key->text));
    if (lasting && sound && worker->operands.count < MOST_OPERANDS) {
        *dict_put(&worker->by_rest, key->slot->id, key->text) = worker->operands.count;
        *PUSH(worker->operands) = operands;
    }
}

__attribute__((noinline)) static void read_slowly(PajeLine *line, Text text, const OperandKey *key)
{
    Text trimmed = text_trim(text);
    if (text_starts(trimmed, "%") || text_starts(trimmed, "#")) {
        operands_catch_up(line->paje, line->batch);
        if (trimmed.at[0] == '%')
            paje_read_header_line(line->paje, line->batch, trimmed);
        else
            producer_read_comment(line->paje, trimmed);
        return;
    }
    paje_split(line->batch->builder->scanner, text, &worker_of(line)->words);
    if (!line->words->count || line->batch->builder->failed)
        return;
    bool whole;
    line->definition = find_definition(line, text);
    if (!check_length(line, &whole))
        return;
    if (line->definition->event >= PajeSetState) {
        read_happening(line, text, key, whole);
    } else {
        operands_catch_up(line->paje, line->batch);
        paje_define(line);
    }
}

static void check_names(const PajeLine *line)
{
    Trace *trace = line->paje->trace;
    if (line->batch->access)
        names_check(&trace->names, &trace->problems, line->batch->base + line->batch->line);
}

/* Returns whether later lines like it can be read as `change`. */
static inline bool read_line(PajeLine line, Text text, LineStart start, LineChange *change)
{
    OperandKey key = {0};
    const Record *record = NULL;
    if (RARELY(text.size < 4 ||
               !read_quickly(&line, worker_of(&line), text, start, &key, &record))) {
        read_slowly(&line, text, &key);
        check_names(&line);
    }
    if (!record || !start.decimal_end || record->kind != RECORD_CHANGE || record->size)
        return false;
    *change =
        (LineChange){record->lane, record->type, record->values[RAW_VALUE],
                     (uint8_t)record->values[RAW_OPERATION], line.definition->kind == KIND_STATE};
    return true;
}

/* Returns the index of the next line to read, since a change of tick outdates the times in
 * `starts`. */
HOT static size_t read_lines(Paje *paje, Batch *batch, size_t first, size_t count)
{
    PajeWorker *worker = &paje->workers[batch->worker];
    const char *text = batch->block.text.at;
    const uint32_t *ends = batch->line_ends.at + first, start = first ? ends[-1] + 1 : 0;
    const int decimals = batch->decimals;
    LineStart starts[LINES_AT_ONCE];
    LineSearch search;
    scan_line_starts(batch->builder->scanner, text, start, ends, count, decimals, starts);
    line_search_begin(&search, worker->lines, text, start, ends, count, starts);
    for (size_t i = 0; i < count; i++) {
        const LineChange *cached = starts[i].decimal_end ? line_search_find(&search, i) : NULL;
        if (cached) {
            batch->line = (uint32_t)(first + i + 1);
            add_change(batch, cached, starts[i].digits);
            continue;
        }
        LineChange change;
        if (read_line((PajeLine){paje, batch, NULL, &worker->words}, batch_line(batch, first + i),
                      starts[i], &change))
            line_search_put(&search, i, change);
        if (RARELY(batch->decimals != decimals))
            return first + i + 1;
    }
    return first + count;
}

static void parse_block(void *context, Batch *batch)
{
    Paje *paje = context;
    if (!paje->workers[batch->worker].lines)
        paje->workers[batch->worker].lines = NEW_TABLE(CachedLine, CACHED_LINES);
    for (size_t line = 0, count = batch_split(batch); line < count;)
        line = read_lines(paje, batch, line, MIN(count - line, LINES_AT_ONCE));
}

static bool has_new_values(void *context, const Batch *batch)
{
    const Paje *paje = context;
    return paje->workers[batch->worker].new_values.count;
}

static void resolve_block(void *context, Batch *batch)
{
    operands_catch_up(context, batch);
}

static void complete_block(void *context, Batch *batch)
{
    operands_complete(context, batch);
}

const BlockSteps PAJE_STEPS = {.parse = parse_block,
                               .resolve = resolve_block,
                               .is_unresolved = has_new_values,
                               .complete = complete_block};
