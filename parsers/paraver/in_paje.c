#include "parsers/paraver/in_paje.h"

/* The words of the lines, after those that all have. */
enum { ID, TIME, TYPE, CONTAINER, VALUE, MOST_WORDS = 15 };
enum { CPU = VALUE + 1, STATE_END };
enum {
    FROM = VALUE + 1,
    LINK_KEY,
    SIZE,
    TAG,
    FROM_CPU,
    ASKED_SEND,
    TO_CPU,
    TO,
    ASKED_RECEIVE,
    RECEIVE
};

/* One block on its way to Paraver. Each line gives one line, so problems keep their places. */
typedef struct {
    Paraver *paraver;
    Batch *batch;
    Buffer *out;
    size_t unended;             /* lines that have not had their newline */
    Text open_event, open_time; /* the lane and time of the event record that `out` ends with */
    Text words[MOST_WORDS];
    size_t count;
} Spelling;

bool in_paje_probe(Text head)
{
    return text_starts(head, IN_PAJE_SIGNATURE);
}

InPaje in_paje_new(Paraver *paraver)
{
    if (paraver->options->time_unit)
        builder_fail(paraver->builder,
                     "this trace was converted from Paraver; give --time-unit with the original");
    return (InPaje){paraver, NEW(Buffer, paraver->builder->work->jobs)};
}

void in_paje_end(InPaje *paje)
{
    Trace *trace = paje->paraver->builder->trace;
    trace_add_fact(trace, "Converted", TEXT("from Paraver, and read as that trace"));
    for (size_t worker = 0; worker < paje->paraver->builder->work->jobs; worker++)
        buffer_free(&paje->texts[worker]);
    free(paje->texts);
}

size_t in_paje_split(void *context, Text text)
{
    (void)context;
    for (const char *newline; (newline = memrchr(text.at, '\n', text.size));) {
        Text line = text_between(newline + 1, text_end(text));
        uint64_t id;
        bool is_number = number_take_unsigned(&line, &id);
        text.size = (size_t)(newline - text.at);
        /* An id is known only once something follows it. */
        if (line.size && !(is_number && id == IN_PAJE_NEXT_EVENT))
            return text.size + 1;
    }
    return 0;
}

static void split(Spelling *spelling, Text line)
{
    for (spelling->count = 0; spelling->count < MOST_WORDS && (line = text_trim(line)).size;)
        spelling->words[spelling->count++] =
            text_take(&line, "\"") ? text_cut(&line, '"') : text_word(&line);
}

static bool scale(Text word, int decimals, Wide *scaled)
{
    Decimal value;
    return number_take_decimal(&word, &value) && !word.size &&
           decimal_scale(value, decimals, scaled);
}

/* What is wrong is left for Paraver's reader to report. */
static void add_word(Spelling *spelling, Text word)
{
    buffer_byte(spelling->out, ':');
    buffer_add(spelling->out, word);
}

static void add_scaled(Spelling *spelling, size_t word, int decimals)
{
    Wide scaled;
    bool is_number = scale(spelling->words[word], decimals, &scaled);
    add_word(spelling, is_number ? TEXT("") : spelling->words[word]);
    if (is_number)
        number_add(spelling->out, scaled);
}

static void add_time(Spelling *spelling, size_t word)
{
    add_scaled(spelling, word, spelling->paraver->builder->trace->unit_decimals);
}

static void add_object(Spelling *spelling, Text cpu, size_t lane, size_t time)
{
    Text address = spelling->words[lane];
    add_word(spelling, cpu);
    text_cut(&address, '_');
    add_word(spelling, address);
    add_time(spelling, time);
}

static void begin_record(Spelling *spelling, char kind)
{
    buffer_repeat(spelling->out, '\n', spelling->unended - 1);
    spelling->unended = 1;
    spelling->open_event = TEXT("");
    buffer_byte(spelling->out, kind);
}

static void spell_state(Spelling *spelling)
{
    Text number = text_after(spelling->words[VALUE], spelling->words[VALUE].size > 0);
    begin_record(spelling, '1');
    add_object(spelling, spelling->words[CPU], CONTAINER, TIME);
    add_time(spelling, STATE_END);
    add_word(spelling, text_cut(&number, '~'));
}

static void spell_event(Spelling *spelling, bool first)
{
    enum { MOST_PRECISION = 30 };
    const Text *words = spelling->words;
    Text type = words[TYPE];
    uint64_t precision = 0;
    /* The others stand for the obsolete records of collectives. */
    if (!text_take(&type, "e"))
        return;
    if (first || !text_equal(spelling->open_time, words[TIME]) ||
        !text_equal(spelling->open_event, words[CONTAINER])) {
        begin_record(spelling, '2');
        add_object(spelling, first ? words[CPU] : TEXT("0"), CONTAINER, TIME);
        spelling->open_time = words[TIME];
        spelling->open_event = words[CONTAINER];
    }
    add_word(spelling, text_cut(&type, '.'));
    (void)!number_take_unsigned(&type, &precision);
    add_scaled(spelling, VALUE, (int)MIN(precision, MOST_PRECISION));
}

static void spell_message(Spelling *spelling)
{
    begin_record(spelling, '3');
    add_object(spelling, spelling->words[FROM_CPU], FROM, ASKED_SEND);
    add_time(spelling, TIME);
    add_object(spelling, spelling->words[TO_CPU], TO, ASKED_RECEIVE);
    add_time(spelling, RECEIVE);
    add_word(spelling, spelling->words[SIZE]);
    add_word(spelling, spelling->words[TAG]);
}

/* The containers end last, so a file that has that line is whole. */
static void see_end(Spelling *spelling)
{
    Wide end;
    if (scale(spelling->words[TIME], spelling->paraver->builder->trace->unit_decimals, &end))
        batch_see(spelling->batch, (Time)CLAMP(end, 0, spelling->paraver->builder->stated_end));
}

static size_t words_needed(uint64_t id)
{
    static const uint8_t WORDS[] = {[IN_PAJE_END] = TIME + 1,
                                    [IN_PAJE_NEXT_EVENT] = VALUE + 1,
                                    [IN_PAJE_STATE] = STATE_END + 1,
                                    [IN_PAJE_FIRST_EVENT] = CPU + 1,
                                    [IN_PAJE_MESSAGE] = RECEIVE + 1};
    return id < COUNT(WORDS) ? WORDS[id] : 0;
}

static void spell_line(Spelling *spelling, Text line)
{
    Batch *batch = spelling->batch;
    uint64_t id = 0;
    if (carried_is(line)) {
        batch_turn(batch);
        paraver_read_comment(spelling->paraver, line, batch->base + batch->line);
    } else if (line.size && line.at[0] != '#' && line.at[0] != '%' &&
               !number_take_unsigned(&(Text){line.at, line.size}, &id)) {
        batch_problem(batch, PROBLEM_UNKNOWN_RECORD, "the line begins with no event id; skipped");
    }
    if (!words_needed(id))
        return;
    split(spelling, line);
    if (spelling->count < words_needed(id))
        batch_problem(batch, PROBLEM_SHORT, "the record is cut short after %zu fields; skipped",
                      spelling->count - 1);
    else if (id == IN_PAJE_STATE)
        spell_state(spelling);
    else if (id == IN_PAJE_MESSAGE)
        spell_message(spelling);
    else if (id == IN_PAJE_END)
        see_end(spelling);
    else
        spell_event(spelling, id == IN_PAJE_FIRST_EVENT);
}

void in_paje_parse_block(void *context, Batch *batch)
{
    const InPaje *paje = context;
    Spelling spelling = {paje->paraver, batch, &paje->texts[batch->worker]};
    /* The unit is read with no access, so first wait until the header has given it. */
    if (!batch_find(batch, SPACE_HEADER, TEXT("")))
        batch_turn(batch);
    spelling.out->count = 0;
    buffer_repeat(spelling.out, '\n', SCAN_PADDING);
    for (size_t line = 0, count = batch_split(batch); line < count && !batch->builder->failed;
         line++) {
        spelling.unended++;
        spell_line(&spelling, text_trim(batch_line(batch, line)));
    }
    buffer_repeat(spelling.out, '\n', spelling.unended + SCAN_PADDING);
    Text own = batch->block.text;
    batch->block.text =
        (Text){spelling.out->at + SCAN_PADDING, spelling.out->count - 2 * (size_t)SCAN_PADDING};
    batch->line = 0;
    paraver_parse_block(paje->paraver, batch);
    batch->block.text = own;
}
