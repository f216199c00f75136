/* The log of GPU-Qin, which drives cuda-gdb and flips one bit of a register in each trial. */
#include "base/sort.h"
#include "parsers/format.h"
#include "parsers/local_names.h"
#include "parsers/plain.h"
#include "parsers/trials/cuda.h"
#include "parsers/trials/gpuqin_line.h"

/* A line that says something, with its texts as the worker's own names. */
typedef struct {
    Saying says;
    uint32_t line, offset; /* in the block */
    uint32_t records;      /* begun in the block so far */
    int64_t trial, value, other;
    Name target, text, opcode;
} Statement;

typedef struct {
    LocalNames names;
    ARRAY(Statement) statements;
    uint32_t records;
    bool in_doubt; /* that the lines of the block are plain */
    Buffer plain;
    char apart[64];
} QinWorker;

typedef struct {
    int64_t values[TRIAL_COLUMNS];
    TrialFlags flags;
    int64_t new_value, old_value;
    size_t last_reply, reply_before; /* where the hits of each begin */
    uint64_t record;                 /* of the last hit */
} Trial;

typedef struct {
    Builder *builder;
    Trial trial;
    bool open;
    ARRAY(Hit) hits;
    Buffer lines, scratch;
    uint64_t records, end; /* of the blocks so far */
    Dict exceptions;       /* the name that each code was first seen with */
    Name immediate;
    QinWorker *workers;
} Qin;

static bool probe(Text head)
{
    Buffer room = {0};
    bool found = false;
    for (QinLine line; head.size && !found;) {
        gpuqin_split(plain_line(text_cut(&head, '\n'), &room), &line);
        found = line.says && line.trial >= 0;
    }
    buffer_free(&room);
    return found;
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    (void)options;
    Qin *qin = NEW(Qin, 1);
    qin->builder = builder;
    qin->workers = NEW(QinWorker, builder->work->jobs);
    qin->immediate = trace_name(builder->trace, TEXT("immediate"));
    return qin;
}

/* The reply that tells of a crash or a trap is logged twice. A log may end within the second. */
static void drop_repeated_reply(Qin *qin)
{
    const Trial *trial = &qin->trial;
    Outcome outcome = trial->flags.outcome;
    size_t last = qin->hits.count - trial->last_reply;
    if ((outcome == OUTCOME_CRASH || outcome == OUTCOME_TRAP || outcome == OUTCOME_NONE) &&
        last <= trial->last_reply - trial->reply_before &&
        !memcmp(qin->hits.at + trial->reply_before, qin->hits.at + trial->last_reply,
                last * sizeof(Hit)))
        qin->hits.count = trial->last_reply;
}

/* Each GPU thread prints its own line, so one site may be there many times. */
static void merge_hits(Qin *qin)
{
    drop_repeated_reply(qin);
    SORT(qin->hits, hit_compare);
    size_t kept = 0;
    EACH (hit, qin->hits) {
        qin->trial.flags.detectors |= hit->kind & DETECTOR_ALL;
        if (kept && !hit_compare(hit, &qin->hits.at[kept - 1]))
            qin->hits.at[kept - 1].count++;
        else
            qin->hits.at[kept++] = *hit;
    }
    qin->hits.count = kept;
}

static void close_trial(Qin *qin, uint64_t end)
{
    Trial *trial = &qin->trial;
    int64_t *values = trial->values;
    if (qin->hits.count)
        merge_hits(qin);
    uint64_t flipped = (uint64_t)(trial->new_value ^ trial->old_value);
    if (trial->new_value >= 0 && trial->old_value >= 0 && flipped && !(flipped & (flipped - 1)))
        values[TRIAL_BIT] = __builtin_ctzll(flipped);
    /* Trouble in the set-up is not always final. */
    if (trial->flags.outcome != OUTCOME_NONE)
        values[TRIAL_REASON] = values[TRIAL_LATENCY] ? NO_NAME : qin->immediate;
    values[TRIAL_LENGTH] = (int64_t)end - values[TRIAL_OFFSET];
    values[TRIAL_FLAGS] = trial->flags.packed;
    trials_add(qin->builder->trace, values, qin->hits.at, qin->hits.count, buffer_text(&qin->lines),
               &qin->scratch);
}

/* Keeps the open trial's lines in this block, up to `to`, if they cannot be read again. */
static void keep_lines(Qin *qin, const Block *block, size_t to)
{
    uint64_t from = MAX((uint64_t)qin->trial.values[TRIAL_OFFSET], block->offset) - block->offset;
    if (qin->open && LAST(qin->builder->trace->campaigns).lines_kept &&
        qin->lines.count < MOST_TRIAL_BYTES)
        buffer_add(&qin->lines, text_between(block->text.at + from, block->text.at + to));
}

/* A number that does not rise opens a new run. */
static void open_trial(Qin *qin, const Batch *batch, const Statement *start)
{
    uint64_t offset = batch->block.offset + start->offset;
    keep_lines(qin, &batch->block, start->offset);
    if (qin->open)
        close_trial(qin, offset);
    uint32_t run =
        qin->open ? qin->trial.flags.run + (start->trial <= qin->trial.values[TRIAL_NUMBER]) : 1;
    qin->trial = (Trial){.values = {[TRIAL_OFFSET] = (int64_t)offset,
                                    [TRIAL_PLACE] = (int64_t)(batch->base + start->line),
                                    [TRIAL_NUMBER] = start->trial,
                                    [TRIAL_CODE] = -1,
                                    [TRIAL_LATENCY] = -1,
                                    [TRIAL_RUNTIME] = -1,
                                    [TRIAL_BIT] = -1},
                         .flags = {.outcome = OUTCOME_NONE, .run = run},
                         .new_value = -1,
                         .old_value = -1};
    qin->open = true;
    qin->hits.count = qin->lines.count = 0;
}

static void set_outcome(Trial *trial, Batch *batch, const Statement *statement)
{
    if (trial->flags.outcome == OUTCOME_NONE) {
        trial->flags.outcome = (uint32_t)statement->value & 7;
        trial->values[TRIAL_LATENCY] = statement->other;
    } else if (trial->flags.outcome != statement->value) {
        batch_problem(batch, PROBLEM_CONFLICT,
                      "trial %ld is '%s' here, but counts as its first, '%s'",
                      (long)statement->trial, outcome_text((Outcome)statement->value),
                      outcome_text(trial->flags.outcome));
    }
}

/* Debuggers spell one exception in several ways. */
static void set_exception(Qin *qin, int64_t code, Name spelling)
{
    Trace *trace = qin->builder->trace;
    uint64_t *name = dict_put(&qin->exceptions, 0, KEY(code));
    if (!*name)
        *name = spelling ? spelling : trace_name(trace, cuda_exception_name(code));
    qin->trial.values[TRIAL_CODE] = code;
    qin->trial.values[TRIAL_EXCEPTION] =
        *name ? (Name)*name : trace_name_format(trace, "CUDA_EXCEPTION_%ld", (long)code);
}

static void add_hit(Qin *qin, const Statement *statement)
{
    Trial *trial = &qin->trial;
    if (trial->record != qin->records + statement->records) {
        trial->record = qin->records + statement->records;
        trial->reply_before = trial->last_reply;
        trial->last_reply = qin->hits.count;
    }
    uint64_t detector = (uint64_t)statement->value;
    uint64_t kind = detector == 0   ? DETECTOR_LOOP
                    : detector == 1 ? DETECTOR_BRANCH
                                    : DETECTOR_ASSIGN;
    *PUSH(qin->hits) = (Hit){detector, kind, (uint64_t)statement->other, 1};
}

static void apply(Qin *qin, Batch *batch, const Statement *statement, const Name *names)
{
    Trial *trial = &qin->trial;
    int64_t *values = trial->values;
    if (statement->target && trial->flags.outcome == OUTCOME_NONE)
        values[TRIAL_REGISTER] = names[statement->target];
    if (statement->says == SAYS_VALUES) {
        trial->new_value = statement->value < 0 ? trial->new_value : statement->value;
        trial->old_value = statement->other < 0 ? trial->old_value : statement->other;
    } else if (statement->says == SAYS_FATE) {
        trial->flags.fate = (uint32_t)statement->value & 3;
        values[TRIAL_INSTRUCTION] = names[statement->text];
        values[TRIAL_OPCODE] = names[statement->opcode];
    } else if (statement->says == SAYS_OUTCOME) {
        set_outcome(trial, batch, statement);
    } else if (statement->says == SAYS_HIT) {
        add_hit(qin, statement);
    } else if (statement->says == SAYS_EXCEPTION) {
        set_exception(qin, statement->value, names[statement->text]);
    } else if (statement->says == SAYS_ASSERTED) {
        trial->flags.asserted = true;
    } else if (statement->says == SAYS_TROUBLE) {
        values[TRIAL_REASON] = names[statement->text];
    } else if (statement->says == SAYS_RUNTIME) {
        values[TRIAL_RUNTIME] = statement->value;
    }
}

static void fold(Qin *qin, Batch *batch, const Statement *statement, const Name *names)
{
    batch->line = statement->line;
    bool elsewhere = statement->trial >= 0 &&
                     (!qin->open || statement->trial != qin->trial.values[TRIAL_NUMBER]);
    if (RARELY(elsewhere && statement->says != SAYS_START))
        batch_problem(batch, PROBLEM_TORN, "trial %ld has no start line; it is taken to begin here",
                      (long)statement->trial);
    if (elsewhere || statement->says == SAYS_START)
        open_trial(qin, batch, statement);
    if (qin->open)
        apply(qin, batch, statement, names);
    else if (statement->says >= SAYS_ASSERTED)
        batch_problem(batch, PROBLEM_TORN, "this line comes before the first trial; skipped");
}

static void read_line(QinWorker *worker, Batch *batch, Text text)
{
    QinLine line;
    gpuqin_split(worker->in_doubt ? plain_line(text, &worker->plain) : text, &line);
    worker->records += line.begins_record;
    if (RARELY(line.flaw))
        batch_problem(batch, PROBLEM_MALFORMED, "'%.*s': %s", SHOWN(text_trim(text)), line.flaw);
    /* Of an exception that is cut off, even the number is in doubt. */
    if (!line.says || (line.says == SAYS_EXCEPTION && !line.text.size && batch->block.cut &&
                       batch->line == batch->line_ends.count))
        return;
    LocalNames *names = &worker->names;
    *PUSH(worker->statements) = (Statement){
        line.says,
        batch->line,
        (uint32_t)(text.at - batch->block.text.at),
        worker->records,
        line.trial,
        line.value,
        line.other,
        line.target.size ? local_name(names, line.target) : NO_NAME,
        line.text.size ? local_name(names, line.text) : NO_NAME,
        line.says == SAYS_FATE && line.text.size ? local_name(names, cuda_opcode(line.text))
                                                 : NO_NAME};
}

static void parse_block(void *context, Batch *batch)
{
    Qin *qin = context;
    QinWorker *worker = &qin->workers[batch->worker];
    worker->statements.count = worker->records = 0;
    worker->in_doubt = plain_in_doubt(batch->block.text);
    size_t count = batch_split(batch);
    for (size_t i = 0; i < count; i++) {
        Text text = batch_line(batch, i);
        if (text.size > 1)
            read_line(worker, batch, text);
    }
    const Name *names = local_names_share(&worker->names, batch_turn(batch));
    EACH (statement, worker->statements)
        fold(qin, batch, statement, names);
    batch->line = (uint32_t)count;
    qin->records += worker->records;
    if (!count)
        return;
    size_t size = batch->block.text.size - batch->block.cut;
    keep_lines(qin, &batch->block, size);
    qin->end = batch->block.offset + size;
}

static void read_log(void *reader, Source *source)
{
    Qin *qin = reader;
    trials_add_campaign(qin->builder->trace, (Campaign){.debugged = true}, source);
    qin->open = false;
    if (builder_read(qin->builder, source, parse_block, qin) && qin->open)
        close_trial(qin, qin->end);
}

static void end(void *reader)
{
    Qin *qin = reader;
    for (size_t worker = 0; worker < qin->builder->work->jobs; worker++) {
        local_names_free(&qin->workers[worker].names);
        free(qin->workers[worker].statements.at);
        buffer_free(&qin->workers[worker].plain);
    }
    free(qin->workers);
    free(qin->hits.at);
    buffer_free(&qin->lines);
    buffer_free(&qin->scratch);
    dict_free(&qin->exceptions);
    free(qin);
}

const Format GPU_QIN = {"gpu-qin", false, probe, begin, read_log, end};
