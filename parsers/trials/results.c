/* The result files of NVBitFI and SASSIFI, with one line for each injected fault. */
#include "parsers/format.h"
#include "parsers/local_names.h"
#include "parsers/plain.h"
#include "parsers/trials/result_line.h"
#include "trace/trials.h"

/* By NVBitFI's numbers. SASSIFI has no XID_43, so its later ones are one lower. */
enum { XID_43 = 15 };
static const struct {
    Outcome outcome;
    const char *reason;
} VERDICTS[] = {
    {OUTCOME_NONE, "unknown code"},
    {OUTCOME_MASKED, "never read"},
    {OUTCOME_MASKED, "overwritten"},
    {OUTCOME_MASKED, "other"},
    {OUTCOME_HANG, "timeout"},
    {OUTCOME_CRASH, "non-zero exit"},
    {OUTCOME_POTENTIAL_DUE, "kernel error, right output"},
    {OUTCOME_POTENTIAL_DUE, "kernel error, wrong output"},
    {OUTCOME_POTENTIAL_DUE, "other error message"},
    {OUTCOME_POTENTIAL_DUE, "error text on stdout"},
    {OUTCOME_POTENTIAL_DUE, "stderr differs"},
    {OUTCOME_POTENTIAL_DUE, "dmesg, stderr differs"},
    {OUTCOME_POTENTIAL_DUE, "dmesg, stdout differs"},
    {OUTCOME_POTENTIAL_DUE, "dmesg, output file differs"},
    {OUTCOME_POTENTIAL_DUE, "dmesg, own check fails"},
    [XID_43] = {OUTCOME_POTENTIAL_DUE, "Xid 43"},
    {OUTCOME_SDC, "stdout differs"},
    {OUTCOME_SDC, "output file differs"},
    {OUTCOME_SDC, "own check fails"},
    {OUTCOME_NONE, "uncategorized"},
};

typedef struct {
    bool (*split)(Text text, ResultLine *line);
    bool has_xid_43;
    bool numbers_runs;                   /* in any order, with a line for each of a run's faults */
    const char *shape, *groups, *models; /* the last two are words, by number */
} Injector;

static const Injector NVBITFI_INJECTOR = {
    result_split_nvbitfi,
    true,
    false,
    "n;kernel;launch;inst;seed;seed:pc:opcode:tid:mask:seconds:outcome:dmesg",
    "fp64 fp32 ld pr nodest others gppr gp",
    "one_bit two_bits random zero"};

static const Injector SASSIFI_INJECTOR = {
    result_split_sassifi,
    false,
    true,
    "kernel-launch-inst-seed-seed:pc:opcode:tid:bit:seconds:outcome:dmesg",
    "GPR CC PR STORE IADD/IMUL FADD/FMUL DADD/DMUL MAD FFMA DFMA SETP LDS LD MISC",
    "one_bit two_bits random zero warp_one_bit warp_two_bits warp_random warp_zero"};

/* Its names are the worker's own, and its place is its line in the block. */
typedef struct {
    int64_t values[TRIAL_COLUMNS];
} Result;

typedef struct {
    LocalNames names;
    Name reasons[COUNT(VERDICTS)];
    ARRAY(Result) results;
    bool in_doubt; /* that the lines of the block are plain */
    bool keeps_lines;
    char *full_path; /* of the file, if this is its first block and it has one */
    Buffer exception, plain, scratch;
    char apart[THREADS_APART];
} ResultWorker;

typedef struct {
    Builder *builder;
    const Injector *injector;
    int64_t number; /* of the file's last trial */
    uint32_t run;
    Result open; /* a numbered run, which the next line may go on with; else its length is 0 */
    Buffer lines, scratch;
    ResultWorker *workers;
} Results;

static bool probe(Text head, const Injector *injector)
{
    enum { LINES_TRIED = 20 };
    ResultLine line;
    Buffer room = {0};
    bool found = false;
    for (int tried = 0; head.size && tried < LINES_TRIED && !found;) {
        Text text = text_trim(plain_line(text_cut(&head, '\n'), &room));
        found = injector->split(text, &line);
        tried += text.size > 0;
    }
    buffer_free(&room);
    return found;
}

static void *begin(Builder *builder, const Injector *injector)
{
    Results *results = NEW(Results, 1);
    *results = (Results){builder, injector, .workers = NEW(ResultWorker, builder->work->jobs)};
    trials_begin(builder->trace);
    for (ResultWorker *worker = results->workers; worker < results->workers + builder->work->jobs;
         worker++)
        for (size_t i = 0; i < COUNT(VERDICTS); i++)
            worker->reasons[i] = local_name(&worker->names, text_of(VERDICTS[i].reason));
    return results;
}

static size_t find_verdict(const Injector *injector, Batch *batch, int64_t verdict)
{
    size_t index = (size_t)verdict + (verdict >= XID_43 && !injector->has_xid_43);
    if (index && index < COUNT(VERDICTS))
        return index;
    batch_problem(batch, PROBLEM_UNKNOWN_RECORD,
                  "%ld is not an outcome code; the trial counts as having no outcome",
                  (long)verdict);
    return 0;
}

static void read_line(const Injector *injector, ResultWorker *worker, Batch *batch, Text text)
{
    ResultLine line;
    Text plain = worker->in_doubt ? plain_line(text, &worker->plain) : text;
    if (!injector->split(plain, &line)) {
        if (text_trim(plain).size)
            batch_problem(batch, PROBLEM_MALFORMED, "not like '%s'; skipped", injector->shape);
        return;
    }
    size_t verdict = find_verdict(injector, batch, line.verdict);
    TrialFlags flags = {.outcome = VERDICTS[verdict].outcome & 7,
                        .verdict = (uint32_t)line.verdict & 0x3fff};
    worker->exception.count = 0;
    int64_t xid = result_xid(line.messages, &worker->exception);
    LocalNames *names = &worker->names;
    *PUSH(worker->results) = (Result){{
        [TRIAL_OFFSET] = (int64_t)batch->block.offset + (text.at - batch->block.text.at),
        [TRIAL_LENGTH] = (int64_t)text.size,
        [TRIAL_PLACE] = batch->line,
        [TRIAL_NUMBER] = line.number,
        [TRIAL_FLAGS] = flags.packed,
        [TRIAL_REASON] = worker->reasons[verdict],
        [TRIAL_EXCEPTION] = xid < 0 ? NO_NAME : local_name(names, buffer_text(&worker->exception)),
        [TRIAL_KERNEL] = local_name(names, line.kernel),
        [TRIAL_OPCODE] = local_name(names, line.opcode),
        [TRIAL_INSTRUCTION] = local_name(names, line.address),
        [TRIAL_CODE] = xid,
        [TRIAL_LATENCY] = -1,
        [TRIAL_RUNTIME] = line.runtime,
        [TRIAL_BIT] = line.bit,
    }};
}

static void close_run(void *context, Batch *batch)
{
    Results *results = context;
    if (results->open.values[TRIAL_LENGTH])
        rows_add(&batch->rows, results->open.values, TRIAL_COLUMNS,
                 trial_bytes(NULL, 0, LAST(results->builder->trace->campaigns).lines_kept,
                             buffer_text(&results->lines), &results->scratch));
    results->open.values[TRIAL_LENGTH] = 0;
    results->lines.count = 0;
}

/* The lines of one run follow one another, and repeat its number, time and outcome. */
static bool is_same_run(const int64_t *open, const int64_t *values)
{
    return open[TRIAL_LENGTH] && open[TRIAL_NUMBER] == values[TRIAL_NUMBER] &&
           open[TRIAL_RUNTIME] == values[TRIAL_RUNTIME] &&
           open[TRIAL_REASON] == values[TRIAL_REASON];
}

static void add_fault(Results *results, Batch *batch, const int64_t *values, Text line)
{
    Campaign *campaign = &LAST(results->builder->trace->campaigns);
    int64_t *open = results->open.values;
    if (is_same_run(open, values)) {
        TrialFlags flags = {.packed = open[TRIAL_FLAGS]};
        if (flags.further_faults < MOST_FURTHER_FAULTS)
            flags.further_faults++;
        open[TRIAL_FLAGS] = flags.packed;
        open[TRIAL_LENGTH] = values[TRIAL_OFFSET] + values[TRIAL_LENGTH] - open[TRIAL_OFFSET];
        campaign->several_faults = true;
    } else {
        close_run(results, batch);
        memcpy(open, values, sizeof results->open.values);
    }
    if (campaign->lines_kept && results->lines.count < MOST_TRIAL_BYTES) {
        buffer_string(&results->lines, results->lines.count ? "\n" : "");
        buffer_add(&results->lines, line);
    }
}

/* A line without a number follows the last. A number that does not rise opens a new run of the
 * campaign, unless the injector writes them in any order. */
static void give_number(Results *results, int64_t *values)
{
    if (values[TRIAL_NUMBER] < 0)
        values[TRIAL_NUMBER] = results->number + (results->number < INT64_MAX);
    results->run += !results->run ||
                    (!results->injector->numbers_runs && values[TRIAL_NUMBER] <= results->number);
    results->number = values[TRIAL_NUMBER];
    values[TRIAL_FLAGS] |= (TrialFlags){.run = results->run}.packed;
}

/* Gives the result the trace's names and its place, and returns its line. */
static Text complete_result(const ResultWorker *worker, const Batch *batch, int64_t *values)
{
    for (size_t column = TRIAL_REASON; column < TRIAL_CODE; column++)
        values[column] = worker->names.in_trace.at[values[column]];
    values[TRIAL_PLACE] += (int64_t)batch->base;
    return (Text){batch->block.text.at + ((uint64_t)values[TRIAL_OFFSET] - batch->block.offset),
                  (size_t)values[TRIAL_LENGTH]};
}

static void add_trial(ResultWorker *worker, Batch *batch, int64_t *values)
{
    Text line = complete_result(worker, batch, values);
    rows_add(&batch->rows, values, TRIAL_COLUMNS,
             trial_bytes(NULL, 0, worker->keeps_lines, line, &worker->scratch));
}

static void parse_block(void *context, Batch *batch)
{
    Results *results = context;
    ResultWorker *worker = &results->workers[batch->worker];
    if (!batch->block.index)
        worker->full_path = batch->source->size ? realpath(batch->source->path, NULL) : NULL;
    worker->results.count = 0;
    worker->in_doubt = plain_in_doubt(batch->block.text);
    for (size_t i = 0, count = batch_split(batch); i < count; i++)
        read_line(results->injector, worker, batch, batch_line(batch, i));
}

/* A numbered run may go on in the next block, so the trials of such a file are made in order. */
static void merge_faults(Results *results, ResultWorker *worker, Batch *batch)
{
    EACH (result, worker->results) {
        int64_t *values = result->values;
        bool numbered = values[TRIAL_NUMBER] >= 0;
        give_number(results, values);
        if (numbered) {
            add_fault(results, batch, values, complete_result(worker, batch, values));
        } else {
            close_run(results, batch);
            add_trial(worker, batch, values);
        }
    }
    worker->results.count = 0;
}

static void resolve_block(void *context, Batch *batch)
{
    Results *results = context;
    ResultWorker *worker = &results->workers[batch->worker];
    local_names_share(&worker->names, results->builder->trace);
    worker->keeps_lines = LAST(results->builder->trace->campaigns).lines_kept;
    if (results->injector->numbers_runs)
        merge_faults(results, worker, batch);
    EACH (result, worker->results)
        give_number(results, result->values);
}

static void add_trials(void *context, Batch *batch)
{
    const Results *results = context;
    ResultWorker *worker = &results->workers[batch->worker];
    EACH (result, worker->results)
        add_trial(worker, batch, result->values);
}

/* The word for the number that follows the key in a file's name. */
static Name name_from_file(Trace *trace, Text file, const char *key, const char *words)
{
    uint64_t number;
    if (!text_skip_past(&file, key) || !number_take_unsigned(&file, &number))
        return NO_NAME;
    Text rest = text_of(words), word = text_word(&rest);
    for (uint64_t i = 0; i < number && word.size; i++)
        word = text_word(&rest);
    return word.size ? trace_name(trace, word)
                     : trace_name_format(trace, "%s%lu", key, (unsigned long)number);
}

/* One fork names its mode in the place of the count. */
static Text mode_of(Text file)
{
    const char *end = text_skip_past(&file, "results-mode") ? text_find(file, "-igid") : NULL;
    return end                                ? text_between(file.at, end)
           : text_find(file, ".interval.txt") ? TEXT("interval")
           : text_find(file, ".pc.txt")       ? TEXT("pc")
                                              : TEXT("");
}

/* The path is APPLICATION/results-modeMODE-igidGROUP.bfmMODEL.COUNT.txt. */
static Campaign campaign_of(Trace *trace, const Injector *injector, Text path)
{
    Text directory = {0}, file = {0};
    while (path.size) {
        directory = file;
        file = text_cut(&path, '/');
    }
    return (Campaign){.application = trace_name(trace, directory),
                      .group = name_from_file(trace, file, "igid", injector->groups),
                      .model = name_from_file(trace, file, "bfm", injector->models),
                      .mode = trace_name(trace, mode_of(file))};
}

static void begin_file(void *context, Batch *batch)
{
    Results *results = context;
    Trace *trace = results->builder->trace;
    char *path = results->workers[batch->worker].full_path;
    *PUSH(trace->campaigns) = campaign_of(trace, results->injector, text_of(path));
    LAST(trace->campaigns).lines_kept = !trials_can_be_read_again(batch->source);
    free(path);
    results->number = results->run = 0;
}

static void read_results(void *reader, Source *sources, size_t count)
{
    Results *results = reader;
    BlockSteps steps = {.parse = parse_block,
                        .end_file = close_run,
                        .begin_file = begin_file,
                        .resolve = resolve_block,
                        .complete = add_trials,
                        .table = &results->builder->trace->trials};
    (void)!reading_sources(results->builder, sources, count, &steps, results);
}

static void end(void *reader)
{
    Results *results = reader;
    for (size_t worker = 0; worker < results->builder->work->jobs; worker++) {
        local_names_free(&results->workers[worker].names);
        free(results->workers[worker].results.at);
        buffer_free(&results->workers[worker].exception);
        buffer_free(&results->workers[worker].plain);
        buffer_free(&results->workers[worker].scratch);
    }
    free(results->workers);
    buffer_free(&results->lines);
    buffer_free(&results->scratch);
    free(results);
}

static bool probe_nvbitfi(Text head)
{
    return probe(head, &NVBITFI_INJECTOR);
}

static bool probe_sassifi(Text head)
{
    return probe(head, &SASSIFI_INJECTOR);
}

static void *begin_nvbitfi(Builder *builder, const LoadOptions *options)
{
    (void)options;
    return begin(builder, &NVBITFI_INJECTOR);
}

static void *begin_sassifi(Builder *builder, const LoadOptions *options)
{
    (void)options;
    return begin(builder, &SASSIFI_INJECTOR);
}

const Format NVBITFI = {
    .name = "nvbitfi",
    .title = "fault-injection",
    .is_log = true,
    .pools = true,
    .reads_path = true,
    .probe = probe_nvbitfi,
    .evidence = EVIDENCE_FIRST_LINES,
    .begin = begin_nvbitfi,
    .read = read_results,
    .end = end,
};

const Format SASSIFI = {
    .name = "sassifi",
    .title = "fault-injection",
    .is_log = true,
    .pools = true,
    .reads_path = true,
    .probe = probe_sassifi,
    .evidence = EVIDENCE_FIRST_LINES,
    .begin = begin_sassifi,
    .read = read_results,
    .end = end,
};
