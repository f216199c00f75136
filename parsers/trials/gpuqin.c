/* The log of GPU-Qin, which drives cuda-gdb and flips one bit of a register in each trial. */
#include "parsers/format.h"
#include "parsers/local_names.h"
#include "parsers/plain.h"
#include "parsers/trials/cuda.h"
#include "parsers/trials/gpuqin_trial.h"

/* The trials that lie wholly inside a block, which need little from other blocks. Only the lines
 * before and after them are taken in order. */
typedef struct {
    size_t from, to;     /* statements; `to` opens the block's last trial */
    int64_t last_number; /* of the last of these trials */
    uint32_t later_runs; /* that begin among them, after the first trial */
} InnerTrials;

typedef struct {
    LocalNames names;
    ARRAY(QinStatement) statements;
    Dict exception_names; /* those of Qin.exceptions that it has met */
    Ids exceptions;       /* the statements that tell of any other */
    uint32_t records;
    InnerTrials inner;
    QinTrials trials;
    bool in_doubt; /* that the lines of the block are plain */
    Buffer plain;
    char apart[THREADS_APART];
} QinWorker;

typedef struct {
    Builder *builder;
    QinTrials trials; /* those that reach across blocks */
    uint64_t end;     /* of the blocks so far */
    Dict exceptions;  /* the name that each code was first seen with */
    QinWorker *workers;
} Qin;

static bool probe(Text head)
{
    Buffer room = {0};
    bool found = false;
    for (QinLine line; head.size && !found;) {
        gpuqin_split(plain_line(text_cut(&head, '\n'), &room), &line);
        found = line.kind && line.trial >= 0;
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
    trials_begin(builder->trace);
    qin->trials.immediate = trace_name(builder->trace, TEXT("immediate"));
    return qin;
}

static void read_line(QinWorker *worker, Batch *batch, Text text)
{
    QinLine line;
    gpuqin_split(worker->in_doubt ? plain_line(text, &worker->plain) : text, &line);
    worker->records += line.begins_record;
    if (RARELY(line.flaw))
        batch_problem(batch, PROBLEM_MALFORMED, "'%.*s': %s", SHOWN(text_trim(text)), line.flaw);
    /* Of an exception that is cut off, even the number is in doubt. */
    if (!line.kind || (line.kind == QIN_EXCEPTION && !line.text.size &&
                       batch->block.lacks_newline && batch->line == batch->line_ends.count))
        return;
    const uint64_t *exception =
        line.kind == QIN_EXCEPTION ? dict_find(&worker->exception_names, 0, KEY(line.value)) : NULL;
    if (line.kind == QIN_EXCEPTION && !exception)
        *PUSH(worker->exceptions) = (uint32_t)worker->statements.count;
    LocalNames *names = &worker->names;
    *PUSH(worker->statements) = (QinStatement){
        line.kind,
        batch->line,
        (uint32_t)(text.at - batch->block.text.at),
        worker->records,
        line.trial,
        line.value,
        line.other,
        line.target.size ? local_name(names, line.target) : NO_NAME,
        line.text.size ? local_name(names, line.text) : NO_NAME,
        line.kind == QIN_FATE && line.text.size ? local_name(names, cuda_opcode(line.text))
                                                : NO_NAME,
        exception ? (Name)*exception : NO_NAME};
}

static InnerTrials find_inner_trials(const QinWorker *worker)
{
    const QinStatement *statements = worker->statements.at;
    size_t count = worker->statements.count, first = 0;
    while (first < count && statements[first].kind != QIN_START)
        first++;
    InnerTrials inner = {.from = first, .to = first};
    for (size_t i = first + 1; i < count; i++) {
        int64_t open = statements[inner.to].trial;
        if (!qin_statement_opens(&statements[i], open))
            continue;
        inner.later_runs += inner.to > first && open <= inner.last_number;
        inner.last_number = open;
        inner.to = i;
    }
    return inner;
}

static void parse_block(void *context, Batch *batch)
{
    Qin *qin = context;
    QinWorker *worker = &qin->workers[batch->worker];
    worker->statements.count = worker->exceptions.count = worker->records = 0;
    RESERVE(worker->statements, 1);
    worker->in_doubt = plain_in_doubt(batch->block.text);
    for (size_t i = 0, count = batch_split(batch); i < count; i++) {
        Text text = batch_line(batch, i);
        if (text.size > 1)
            read_line(worker, batch, text);
    }
    worker->inner = find_inner_trials(worker);
}

static void begin_file(void *context, Batch *batch)
{
    Qin *qin = context;
    qin->trials.trial = (QinTrial){0};
    qin->trials.keeps_lines = !trials_can_be_read_again(batch->source);
    *PUSH(qin->builder->trace->campaigns) =
        (Campaign){.debugged = true, .lines_kept = qin->trials.keeps_lines};
}

static void end_file(void *context, Batch *batch)
{
    Qin *qin = context;
    qin_trials_close(&qin->trials, batch, qin->end);
}

/* Debuggers spell one exception in several ways. */
static Name exception_name(Qin *qin, QinWorker *worker, int64_t code, Name spelling)
{
    Trace *trace = qin->builder->trace;
    uint64_t *name = dict_put(&qin->exceptions, 0, KEY(code));
    if (!*name)
        *name = spelling ? spelling : trace_name(trace, cuda_exception_name(code));
    if (!*name)
        return trace_name_format(trace, "CUDA_EXCEPTION_%ld", (long)code);
    *dict_put(&worker->exception_names, 0, KEY(code)) = *name;
    return (Name)*name;
}

/* Those before the first trial of a file are skipped, so their spelling does not count. */
static void name_exceptions(Qin *qin, QinWorker *worker, const Name *names)
{
    QinStatement *statements = worker->statements.at;
    size_t first = 0;
    while (!qin->trials.open && first < worker->statements.count &&
           !qin_statement_opens(&statements[first], -1))
        first++;
    EACH (index, worker->exceptions) {
        QinStatement *statement = &statements[*index];
        if (*index >= first)
            statement->exception =
                exception_name(qin, worker, statement->value, names[statement->text]);
    }
}

/* Ends the open trial, and leaves the inner ones to the worker as if they had been made here. */
static void pass_inner_trials(QinTrials *trials, QinWorker *worker, Batch *batch)
{
    const QinStatement *first = &worker->statements.at[worker->inner.from];
    qin_trials_keep_lines(trials, &batch->block, first->offset);
    qin_trials_close(trials, batch, batch->block.offset + first->offset);
    worker->trials.trial = trials->trial;
    worker->trials.keeps_lines = trials->keeps_lines;
    worker->trials.immediate = trials->immediate;
    trials->trial.flags.run = qin_next_run(&trials->trial, first->trial) + worker->inner.later_runs;
    trials->trial.values[TRIAL_NUMBER] = worker->inner.last_number;
}

static void resolve_block(void *context, Batch *batch)
{
    Qin *qin = context;
    QinWorker *worker = &qin->workers[batch->worker];
    const QinStatement *statements = worker->statements.at;
    const Name *names = local_names_share(&worker->names, qin->builder->trace);
    name_exceptions(qin, worker, names);
    qin_trials_add(&qin->trials, batch, statements, statements + worker->inner.from, names);
    if (worker->inner.from < worker->inner.to)
        pass_inner_trials(&qin->trials, worker, batch);
    qin_trials_add(&qin->trials, batch, statements + worker->inner.to,
                   statements + worker->statements.count, names);
    qin->trials.records += worker->records;
    if (!batch->line_ends.count)
        return;
    size_t size = batch->block.text.size - batch->block.lacks_newline;
    qin_trials_keep_lines(&qin->trials, &batch->block, size);
    qin->end = batch->block.offset + size;
}

/* Their rows follow the others of the batch, since the block's last trial is still open. */
static void add_inner_trials(void *context, Batch *batch)
{
    const Qin *qin = context;
    QinWorker *worker = &qin->workers[batch->worker];
    const QinStatement *from = &worker->statements.at[worker->inner.from],
                       *to = &worker->statements.at[worker->inner.to];
    if (from == to)
        return;
    qin_trials_add(&worker->trials, batch, from, to, worker->names.in_trace.at);
    qin_trials_keep_lines(&worker->trials, &batch->block, to->offset);
    qin_trials_close(&worker->trials, batch, batch->block.offset + to->offset);
}

static void read_logs(void *reader, Source *sources, size_t count)
{
    Qin *qin = reader;
    BlockSteps steps = {.parse = parse_block,
                        .end_file = end_file,
                        .begin_file = begin_file,
                        .resolve = resolve_block,
                        .complete = add_inner_trials,
                        .table = &qin->builder->trace->trials};
    (void)!reading_sources(qin->builder, sources, count, &steps, qin);
}

static void end(void *reader)
{
    Qin *qin = reader;
    for (QinWorker *worker = qin->workers; worker < qin->workers + qin->builder->work->jobs;
         worker++) {
        local_names_free(&worker->names);
        free(worker->statements.at);
        dict_free(&worker->exception_names);
        free(worker->exceptions.at);
        qin_trials_free(&worker->trials);
        buffer_free(&worker->plain);
    }
    free(qin->workers);
    qin_trials_free(&qin->trials);
    dict_free(&qin->exceptions);
    free(qin);
}

const Format GPU_QIN = {
    .name = "gpu-qin",
    .title = "fault-injection",
    .is_log = true,
    .pools = true,
    .probe = probe,
    .evidence = EVIDENCE_MARKED_LINE,
    .begin = begin,
    .read = read_logs,
    .end = end,
};
