/* The lines of a Paje file that say what happened.
 *
 * Most of them repeat an earlier one but for the time and perhaps the last words. So what the rest
 * of a line stands for is remembered, and found again with one look-up. */
#include "base/varint.h"
#include "parsers/paje/subject.h"

enum { MOST_SUBJECTS = 1 << 20, NEVER_REMEMBERED = UINT8_MAX, STAMPED_LINES = 128 };

static const Operation OPERATIONS[PajeUnknown] = {
    [PajeSetState] = OP_SET,     [PajePushState] = OP_PUSH,  [PajePopState] = OP_POP,
    [PajeResetState] = OP_RESET, [PajeSetVariable] = OP_SET, [PajeAddVariable] = OP_ADD,
    [PajeSubVariable] = OP_ADD,
};

bool paje_time(const PajeLine *line, Text word, Time *time)
{
    if (line->batch->has_turn)
        producer_fix_unit(line->paje);
    if (batch_read_time(line->batch, word, time))
        return true;
    batch_problem(line->batch, PROBLEM_MALFORMED,
                  "the time '%.*s' is not a number; the line is skipped", SHOWN(word));
    return false;
}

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

static inline void fill_link(const PajeLine *line, const Subject *subject, int64_t *values)
{
    const Definition *definition = line->definition;
    values[MESSAGE_SPAN] = values[MESSAGE_ASKED_SEND] = values[MESSAGE_ASKED_RECEIVE] = 0;
    values[MESSAGE_TO] = values[MESSAGE_TO_DETAIL] = 0;
    values[MESSAGE_NAME] = subject->name;
    values[MESSAGE_BYTES] = subject->bytes;
    values[MESSAGE_TAG] = subject->tag;
    values[MESSAGE_FLAGS] = subject->known | HAS_HOLDER;
    values[MESSAGE_FROM_DETAIL] = subject->holder;
    if (definition->size_word &&
        number_signed(word_at(line, definition->size_word), &values[MESSAGE_BYTES]))
        values[MESSAGE_FLAGS] |= values[MESSAGE_BYTES] >= 0 ? HAS_BYTES : 0;
    if (definition->tag_word
            ? number_signed(word_at(line, definition->tag_word), &values[MESSAGE_TAG])
            : subject->read_link_key && definition->event == PajeStartLink &&
                  subject->read_link_key(word_at(line, definition->word_of[PAJE_KEY]),
                                         &values[MESSAGE_TAG]))
        values[MESSAGE_FLAGS] |= HAS_TAG;
}

static inline bool fill_change(const PajeLine *line, const Subject *subject, int64_t *values)
{
    PajeEvent event = line->definition->event;
    values[RAW_VALUE] = subject->name;
    values[RAW_DETAIL] = 0;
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

/* For an event, the subject's name is its shape, which fill_change puts in the right column. */
static inline void emit(const PajeLine *line, const Subject *subject, Time time, size_t line_size)
{
    const Definition *definition = line->definition;
    PajeEvent event = definition->event;
    RecordKind kind = event == PajeStartLink  ? RECORD_LINK_START
                      : event == PajeEndLink  ? RECORD_LINK_END
                      : event == PajeNewEvent ? RECORD_EVENT
                                              : RECORD_CHANGE;
    Record *record = batch_begin(line->batch, kind, subject->lane, subject->type,
                                 line_size + 4 * (size_t)definition->words + 32);
    char *bytes = batch_bytes(record, kind), *out = bytes;
    record->values[RAW_TIME] = time;
    if (event >= PajeStartLink) {
        fill_link(line, subject, record->values);
        out = put_text(out, word_at(line, definition->word_of[PAJE_KEY]));
    } else if (!fill_change(line, subject, record->values)) {
        return;
    } else if (event == PajeNewEvent) {
        out = put_text(out, word_at(line, definition->word_of[PAJE_VALUE]));
    }
    batch_end(line->batch, record, kind, (size_t)(put_extras(line, out) - bytes));
}

/* How many words at the end differ from line to line, if the time comes first and all else is
 * part of the subject. */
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

/* Finds the subject's words after the time, and puts the varying ones in their places. */
static inline bool split_quickly(const PajeLine *line, size_t varying, Text rest, Text *subject)
{
    Words *words = &worker_of(line)->words;
    size_t count = line->definition->words;
    *subject = rest;
    if (varying == 1) {
        const char *end = text_end(text_trim_end(rest)), *start = end;
        while (start > rest.at && start[-1] > '#')
            start--;
        words->at[count - 1] = text_between(start, end);
        words->count = count;
        *subject = text_between(rest.at, start);
        return start > rest.at && start < end && is_gap(start[-1]);
    }
    if (varying) {
        words->count = 2 + scan_words(line->batch->builder->scanner, rest, words->at + 2);
        if (words->count != count)
            return false;
        *subject = text_between(rest.at, words->at[count - varying].at);
    }
    return true;
}

/* Fills the key of a line that has a stamp, and returns where its phrase would be. */
static inline Phrase *find_phrase(PajeWorker *worker, Text text, Stamp stamp, Phrase *key)
{
    static const uint64_t KEEP_FIRST[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    size_t size = text.size - stamp.decimal_end;
    PhraseBytes keep;
    memcpy(&keep, (const char *)KEEP_FIRST + sizeof keep - MIN(size, sizeof keep), sizeof keep);
    memcpy(&key->rest, text.at + stamp.decimal_end, sizeof keep);
    key->rest &= keep;
    key->id_and_size =
        size << 32 | (load32(text.at) & ~(UINT64_MAX << 8 << 8 * stamp.word_end % 64));
    uint64_t hash =
        hash_mix(key->rest[0] + key->rest[2] + key->id_and_size, key->rest[1] + key->rest[3]);
    return &worker->phrases[hash * 0x9e3779b97f4a7c15U >> (64 - PHRASE_BITS)];
}

static inline bool read_phrase(PajeWorker *worker, Batch *batch, Text text, Stamp stamp)
{
    Phrase key;
    const Phrase *phrase = find_phrase(worker, text, stamp, &key);
    PhraseBytes differing = phrase->rest ^ key.rest;
    if (differing[0] | differing[1] | differing[2] | differing[3] |
        (phrase->id_and_size ^ key.id_and_size))
        return false;
    Record *record = batch_begin(batch, RECORD_CHANGE, phrase->lane, phrase->type, 0);
    batch_end(batch, record, RECORD_CHANGE, 0);
    record->values[RAW_TIME] = stamp.digits;
    record->values[RAW_VALUE] = phrase->name;
    record->values[RAW_DETAIL] = 0;
    record->values[RAW_OPERATION] = phrase->operation;
    batch_see(batch, stamp.digits);
    return true;
}

static void keep_phrase(const PajeLine *line, Text text, Stamp stamp, const Subject *subject)
{
    Phrase key = {.lane = subject->lane,
                  .type = subject->type,
                  .name = subject->name,
                  .operation = OPERATIONS[line->definition->event]};
    Phrase *phrase = find_phrase(worker_of(line), text, stamp, &key);
    if (text.size - stamp.decimal_end <= sizeof key.rest)
        *phrase = key;
}

typedef struct {
    const IdSlot *slot;
    Text subject;
} Gist;

/* Returns false if the line needs the slow way, leaving a gist if it can then be remembered. */
static inline bool read_quickly(PajeLine *line, PajeWorker *worker, Text text, Stamp stamp,
                                Gist *gist)
{
    const char *at;
    uint32_t id = short_id(text.at, &at);
    const IdSlot *slot = slot_of(worker, id);
    if (slot->id != id || !slot->definition)
        return false;
    while (RARELY(is_gap(*at)))
        at++;
    const char *end = stamp.decimal_end ? text.at + stamp.decimal_end : at;
    while (!stamp.decimal_end && *end > '#')
        end++;
    line->definition = slot->definition;
    if (!is_gap(*end) ||
        !split_quickly(line, slot->varying, text_between(end, text_end(text)), &gist->subject))
        return false;
    const uint64_t *known = dict_find(&worker->subject_ids, id, gist->subject);
    gist->slot = slot;
    if (RARELY(!known))
        return false;
    Time time = stamp.digits;
    if (stamp.decimal_end)
        batch_see(line->batch, time);
    if (stamp.decimal_end && !slot->varying)
        keep_phrase(line, text, stamp, &worker->subjects.at[*known]);
    if (stamp.decimal_end || paje_time(line, text_between(at, end), &time))
        emit(line, &worker->subjects.at[*known], time, text.size);
    return true;
}

static const Definition *find_definition(const PajeLine *line, Text text)
{
    PajeWorker *worker = worker_of(line);
    const Definition *definition;
    const uint64_t *known = dict_find(&worker->cache, CACHED_DEFINITIONS, line->words->at[0]);
    if (known) {
        memcpy((void *)&definition, known, sizeof(Definition *));
        return definition;
    }
    Trace *trace = batch_turn(line->batch);
    definition = paje_definition(&line->paje->header, line->words->at[0]);
    if (!definition)
        return NULL;
    memcpy(dict_put(&worker->cache, CACHED_DEFINITIONS, line->words->at[0]),
           (const void *)&definition, sizeof(Definition *));
    for (size_t i = 0; definition->extra_list && i < definition->extra_count; i++)
        trace_add_field(trace, (TypeKind)definition->kind,
                        trace->lists.at[definition->extra_list].at[i]);
    const char *after;
    uint32_t id = short_id(text.at, &after);
    if (id && after == text_end(line->words->at[0]) + 1 &&
        varying_words(definition) != NEVER_REMEMBERED)
        *slot_of(worker, id) = (IdSlot){id, varying_words(definition), definition};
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
    bool is_cut = line->batch->block.cut && line->batch->line == line->batch->line_ends.count;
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
    uint64_t *shape = dict_put(&worker_of(line)->cache, CACHED_VALUES + 1 + type, TEXT(""));
    if (!*shape)
        *shape = trace_list(batch_turn(line->batch), &(uint32_t){2 * type}, 1);
    return (uint32_t)*shape;
}

static void read_happening(const PajeLine *line, Text text, const Gist *gist, bool lasting)
{
    PajeWorker *worker = worker_of(line);
    Subject subject;
    Time time;
    if (!subject_find(line, &subject, &lasting))
        return;
    if (line->definition->event == PajeNewEvent)
        subject.name = event_shape(line, subject.type);
    if (!paje_time(line, line_field(line, PAJE_TIME), &time))
        return;
    emit(line, &subject, time, text.size);
    /* A quote or a comment in the subject could swallow the varying words. */
    bool sound = gist->slot && (!gist->slot->varying ||
                                line->words->at[line->words->count - gist->slot->varying].at ==
                                    text_end(gist->subject));
    if (lasting && sound && worker->subjects.count < MOST_SUBJECTS) {
        *dict_put(&worker->subject_ids, gist->slot->id, gist->subject) = worker->subjects.count;
        *PUSH(worker->subjects) = subject;
    }
}

__attribute__((noinline)) static void read_slowly(PajeLine *line, Text text, const Gist *gist)
{
    Text trimmed = text_trim(text);
    if (text_starts(trimmed, "%") || text_starts(trimmed, "#")) {
        batch_turn(line->batch);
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
        read_happening(line, text, gist, whole);
    } else {
        batch_turn(line->batch);
        paje_define(line);
    }
}

static void check_names(const PajeLine *line)
{
    Trace *trace = line->paje->trace;
    if (line->batch->has_turn)
        names_check(&trace->names, &trace->problems, line->batch->base + line->batch->line);
}

/* Returns the index of the next line to read, since a change of tick outdates the stamps. */
HOT static size_t read_lines(Paje *paje, Batch *batch, size_t first, size_t count)
{
    PajeWorker *worker = &paje->workers[batch->worker];
    const uint32_t *ends = batch->line_ends.at + first;
    const int decimals = batch->decimals;
    Stamp stamps[STAMPED_LINES];
    scan_stamps(batch->builder->scanner, batch->block.text.at, first ? ends[-1] + 1 : 0, ends,
                count, decimals, stamps);
    for (size_t i = 0; i < count; i++) {
        Text text = batch_line(batch, first + i);
        if (stamps[i].decimal_end && read_phrase(worker, batch, text, stamps[i]))
            continue;
        PajeLine line = {paje, batch, NULL, &worker->words};
        Gist gist = {0};
        if (RARELY(text.size < 4 || !read_quickly(&line, worker, text, stamps[i], &gist))) {
            read_slowly(&line, text, &gist);
            check_names(&line);
        }
        if (RARELY(batch->decimals != decimals))
            return first + i + 1;
    }
    return first + count;
}

void paje_parse_block(void *context, Batch *batch)
{
    Paje *paje = context;
    if (!paje->workers[batch->worker].phrases)
        paje->workers[batch->worker].phrases = NEW(Phrase, PHRASES);
    for (size_t line = 0, count = batch_split(batch); line < count;)
        line = read_lines(paje, batch, line, MIN(count - line, STAMPED_LINES));
}
