/* The trials view: a row for each injected fault. */
#include "views/faults/trials.h"

#include "trace/trials.h"

enum {
    TRIAL,
    OUTCOME,
    DETAIL,
    EXCEPTION,
    LATENCY,
    KERNEL,
    OPCODE,
    REGISTER,
    BIT,
    FATE,
    INSTRUCTION,
    ASSERTED,
    CODE,
    REASON,
    DETECTORS,
    SITES,
    HITS,
    RUNTIME,
    RUN,
    APPLICATION,
    GROUP,
    MODEL,
    FILE_NAME,
    LOG_LINE,
    MODE,
    FAULTS,
    WIDTH
};

static const Column COLUMNS[WIDTH] = {
    {"trial", UNIT_NUMBER, 0},
    {"outcome", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_COLOURED, OUTCOME_WORDS},
    {"detail", UNIT_TEXT, 0},
    {"exception", UNIT_TEXT, COLUMN_SUBJECT},
    {"latency_ns", UNIT_SPAN, COLUMN_SPARSE},
    {"kernel", UNIT_TEXT, COLUMN_SUBJECT},
    {"opcode", UNIT_TEXT, COLUMN_SUBJECT},
    {"register", UNIT_TEXT, 0},
    {"bit", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"fate", UNIT_TEXT, 0, FATE_WORDS},
    {"instruction", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_DETAIL},
    {"asserted", UNIT_FLAG, COLUMN_DETAIL},
    {"code", UNIT_NUMBER, COLUMN_DETAIL | COLUMN_SPARSE},
    {"reason", UNIT_TEXT, COLUMN_DETAIL},
    {"detectors", UNIT_TEXT, COLUMN_OPTIONAL, DETECTOR_WORDS},
    {"sites", UNIT_TEXT, COLUMN_DETAIL},
    {"hits", UNIT_COUNT, COLUMN_DETAIL},
    {"runtime_ns", UNIT_SPAN, COLUMN_DETAIL},
    {"run", UNIT_NUMBER, COLUMN_DETAIL},
    {"application", UNIT_TEXT, COLUMN_DETAIL | COLUMN_FIGURES},
    {"group", UNIT_TEXT, COLUMN_DETAIL | COLUMN_FIGURES},
    {"model", UNIT_TEXT, COLUMN_DETAIL | COLUMN_FIGURES},
    {"file", UNIT_TEXT, COLUMN_DETAIL},
    {"log_line", UNIT_NUMBER, COLUMN_DETAIL},
    {"mode", UNIT_TEXT, COLUMN_DETAIL | COLUMN_FIGURES},
    {"faults", UNIT_NUMBER, COLUMN_DETAIL},
};

/* The columns that are stored as they are shown. */
static const struct {
    size_t column;
    int stored;
} PLAIN[] = {
    {TRIAL, TRIAL_NUMBER},  {EXCEPTION, TRIAL_EXCEPTION},     {LATENCY, TRIAL_LATENCY},
    {KERNEL, TRIAL_KERNEL}, {OPCODE, TRIAL_OPCODE},           {REGISTER, TRIAL_REGISTER},
    {BIT, TRIAL_BIT},       {INSTRUCTION, TRIAL_INSTRUCTION}, {CODE, TRIAL_CODE},
    {REASON, TRIAL_REASON}, {RUNTIME, TRIAL_RUNTIME},
};

const char NO_CAMPAIGN[] = "there are no trials: this is not the log of a fault-injection campaign";

bool trace_has_campaign(const Trace *trace)
{
    return trace->campaigns.count;
}

/* Such as "0@57 2@88". */
static Cell sites_cell(const Fetch *fetch, size_t row)
{
    Buffer text = {0};
    for (Hits hits = trial_hits(fetch->table->trace, row); hits_next(&hits);) {
        buffer_string(&text, text.count ? " " : "");
        number_add(&text, hits.hit.detector);
        buffer_byte(&text, '@');
        number_add(&text, hits.hit.line);
    }
    Cell cell = text.count ? cell_text(text_keep(fetch->scratch, buffer_text(&text))) : NO_CELL;
    buffer_free(&text);
    return cell;
}

static Cell hits_cell(const Trace *trace, size_t row)
{
    uint64_t count = 0;
    for (Hits hits = trial_hits(trace, row); hits_next(&hits);)
        count += hits.hit.count;
    return trials_are_debugged(trace) ? cell_number(count) : NO_CELL;
}

static void fill_flags(const Fetch *fetch, size_t row, Cell *cells)
{
    const Trace *trace = fetch->table->trace;
    const Name *outcomes = fetch->table->own;
    TrialFlags flags = trial_flags(trace, row);
    cells[OUTCOME] = cell_name(trace, outcomes[flags.outcome]);
    cells[ASSERTED] = trials_are_debugged(trace) ? cell_number(flags.asserted) : NO_CELL;
    cells[RUN] = cell_number(flags.run);
    cells[FAULTS] = cell_number(flags.further_faults + 1);
    if (WANTS(fetch, DETAIL))
        cells[DETAIL] = trials_are_debugged(trace)
                            ? cell_name(trace, (Name)series_get(&trace->trials, row, TRIAL_REASON))
                            : cell_number(flags.verdict);
    if (WANTS(fetch, FATE))
        cells[FATE] = cell_text(text_of(fate_text(flags.fate)));
    if (WANTS(fetch, DETECTORS))
        cells[DETECTORS] = cell_text(text_of(detectors_text(flags.detectors)));
    if (WANTS(fetch, SITES))
        cells[SITES] = sites_cell(fetch, row);
    if (WANTS(fetch, HITS))
        cells[HITS] = hits_cell(trace, row);
}

static void fill_origin(const Trace *trace, size_t row, Cell *cells)
{
    Place place = (Place)series_get(&trace->trials, row, TRIAL_PLACE);
    const Campaign *campaign = &trace->campaigns.at[place_file(place)];
    cells[APPLICATION] = cell_name(trace, campaign->application);
    cells[GROUP] = cell_name(trace, campaign->group);
    cells[MODEL] = cell_name(trace, campaign->model);
    cells[MODE] = cell_name(trace, campaign->mode);
    cells[FILE_NAME] = cell_text(text_of(trace->files.at[place_file(place)]));
    cells[LOG_LINE] = cell_number(place_line(place));
}

static void fetch_trials(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                         Cell *cells)
{
    (void)partition;
    const Trace *trace = fetch->table->trace;
    for (size_t i = 0; i < COUNT(PLAIN); i++) {
        size_t column = PLAIN[i].column;
        for (size_t row = 0; WANTS(fetch, column) && row < count; row++) {
            int64_t value = series_get(&trace->trials, item + row, PLAIN[i].stored);
            cells[row * WIDTH + column] = COLUMNS[column].unit == UNIT_TEXT
                                              ? cell_name(trace, (Name)value)
                                              : cell_known(value);
        }
    }
    for (size_t row = item; row < item + count; row++, cells += WIDTH) {
        fill_flags(fetch, row, cells);
        if (fetch->wanted >> APPLICATION)
            fill_origin(trace, row, cells);
    }
}

static const RowKind TRIALS = {.fetch = fetch_trials, .free = free};

/* Every format has all the columns, but people see only those that it fills, and a check cannot
 * rest on the others. */
static void add_columns(Table *table)
{
    static const size_t OF_DEBUGGER[] = {LATENCY, REGISTER, FATE, ASSERTED, DETECTORS, SITES, HITS},
                        OF_RESULTS[] = {KERNEL, APPLICATION, GROUP, MODEL, MODE};
    bool debugged = trials_are_debugged(table->trace);
    table_add_columns(table, COLUMNS, WIDTH);
    for (size_t i = 0; i < (debugged ? COUNT(OF_RESULTS) : COUNT(OF_DEBUGGER)); i++)
        table->columns[(debugged ? OF_RESULTS : OF_DEBUGGER)[i]].flags |=
            COLUMN_DETAIL | COLUMN_NEEDED;
    if (debugged) {
        table->columns[DETAIL].flags |= COLUMN_DETAIL;
        return;
    }
    table->columns[DETAIL].unit = UNIT_NUMBER;
    table->columns[REASON].flags = 0;
}

static bool has_outcomes(const Trace *trace)
{
    for (size_t row = 0; row < trace->trials.count; row++)
        if (trial_flags(trace, row).outcome != OUTCOME_NONE)
            return true;
    return false;
}

static bool make_table(Scope *scope, Table *table)
{
    Name *outcomes = NEW(Name, OUTCOME_COUNT);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        outcomes[outcome] = outcome_name(scope->trace, outcome);
    table->own = outcomes;
    table->kind = &TRIALS;
    add_columns(table);
    table_add_partition(table, NULL, 0, scope->trace->trials.count, NULL, 0);
    if (table->caveats.wanted && !has_outcomes(scope->trace))
        table->caveats.missing_value = TEXT("no trial has an outcome.");
    return true;
}

/* Returns false, and leaves `columns` alone, unless there is a --where that trials understand. */
static bool read_where(const Scope *scope, ColumnSet *columns)
{
    if (!scope->request.where)
        return false;
    Table *table = table_new(scope->trace, scope->work);
    add_columns(table);
    Expression *condition = view_condition("--where", scope->request.where, table, &(Error){0});
    bool understood = condition;
    *columns = understood ? expression_columns(condition) : *columns;
    expression_free(condition);
    table_free(table);
    return understood;
}

bool trials_understand_where(const Scope *scope)
{
    return read_where(scope, &(ColumnSet){0});
}

bool trials_chosen_by_outcome(const Scope *scope)
{
    ColumnSet columns = 0;
    return read_where(scope, &columns) && columns & column_bit(OUTCOME);
}

Table *trials_filtered(const Scope *scope, bool checked)
{
    Scope own = *scope;
    own.request = (Request){.match = scope->request.match,
                            .exclude = scope->request.exclude,
                            .where = trials_understand_where(scope) ? scope->request.where : NULL};
    return view_table_to_check(&TRIALS_VIEW, &own, checked);
}

static void add_log(const Row *row, Report *report)
{
    enum { MOST_LINES = 2000, PIECE = 1024 };
    Buffer lines = {0};
    Error error;
    report_add(report, LINE_HEADING, "", "Log");
    if (!trial_lines(row->table->trace, row_position(row->id), &lines, &error))
        report_add(report, LINE_WARNING, "", "%s", error.message);
    Text rest = text_trim_end(buffer_text(&lines));
    for (size_t shown = 0; rest.size && shown < MOST_LINES; shown++) {
        Text line = text_trim_end(text_cut(&rest, '\n'));
        for (; line.size; line = text_after(line, PIECE))
            report_add(report, LINE_FACT, "", "%.*s", (int)MIN(line.size, PIECE), line.at);
    }
    if (rest.size)
        report_add(report, LINE_WARNING, "", "Only the first %d lines are shown.", MOST_LINES);
    buffer_free(&lines);
}

const View TRIALS_VIEW = {
    .name = "trials",
    .title = "Trials",
    .purpose = "every injected fault and what came of it",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_DETAILS,
    .keys = "-",
    .lack = NO_CAMPAIGN,
    .has = trace_has_campaign,
    .table = make_table,
    .detail = add_log,
};
