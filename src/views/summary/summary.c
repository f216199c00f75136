/* The summary view: one row of counts for scripts, and a report for people. */
#include "base/utf8.h"
#include "views/faults/report.h"
#include "views/memory/report.h"
#include "views/part.h"
#include "views/records/messages.h"
#include "views/summary/run.h"
#include "views/summary/warnings.h"
#include "views/view.h"

extern const View STATES_VIEW, EVENTS_VIEW, MESSAGES_VIEW;

enum {
    FORMAT,
    START,
    END,
    RANKS,
    LANES,
    STATES,
    EVENTS,
    MESSAGES,
    PROBLEMS,
    FINDINGS,
    TIME_UNIT,
    PARTIAL
};

static const Column COLUMNS[] = {
    {"format", UNIT_TEXT, 0},        {"start_ns", UNIT_INSTANT, 0}, {"end_ns", UNIT_INSTANT, 0},
    {"ranks", UNIT_COUNT, 0},        {"lanes", UNIT_COUNT, 0},      {"states", UNIT_COUNT, 0},
    {"events", UNIT_COUNT, 0},       {"messages", UNIT_COUNT, 0},   {"problems", UNIT_COUNT, 0},
    {"findings", UNIT_SENTENCES, 0}, {"time_unit", UNIT_TEXT, 0},   {"partial", UNIT_FLAG, 0},
};

typedef struct {
    Report report;
    Cell cells[COUNT(COLUMNS)];
} Summary;

static void fetch_summary(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                          Cell *cells)
{
    (void)partition;
    (void)item;
    (void)count;
    const Summary *summary = fetch->table->own;
    memcpy(cells, summary->cells, sizeof summary->cells);
}

static void free_summary(void *own)
{
    report_free(&((Summary *)own)->report);
    free(own);
}

static const RowKind SUMMARY = {.fetch = fetch_summary, .free = free_summary};

/* As many as that view would list. */
static Cell count_rows(const Scope *scope, const View *view)
{
    Memos *memos = &scope->trace->cache->memos;
    MemoKey key = memo_key(view->name, &scope->selection, 0);
    Cell count;
    if (memos_recall(memos, key, &count, sizeof count))
        return count;
    Scope plain = *scope;
    plain.request = (Request){0};
    Table *table = table_new(scope->trace, scope->work);
    bool made = view->table(&plain, table);
    table_count(table);
    count = made ? cell_number(table->shown) : NO_CELL;
    memos_offer(memos, key, &count, sizeof count, scope->work);
    table_free(table);
    return count;
}

static size_t count_ranks(const Scope *scope)
{
    if (scope->selection.all_lanes && !scope->trace->coverage.lost_lanes)
        return scope->trace->ranks;
    Dict ranks = {0};
    EACH (lane, scope->selection.lanes)
        if (scope->trace->lanes.at[*lane].rank != NO_RANK)
            dict_put(&ranks, 0, KEY(scope->trace->lanes.at[*lane].rank));
    size_t count = ranks.count;
    dict_free(&ranks);
    return count;
}

static void fill_counts(const Scope *scope, Cell *cells)
{
    const Trace *trace = scope->trace;
    cells[FORMAT] = cell_text(text_of(trace->format));
    cells[START] = cell_time(trace, scope->selection.window.from);
    cells[END] = cell_time(trace, scope->selection.window.to);
    cells[RANKS] = cell_number(count_ranks(scope));
    cells[LANES] = cell_number(scope->selection.lanes.count);
    cells[STATES] = count_rows(scope, &STATES_VIEW);
    cells[EVENTS] = count_rows(scope, &EVENTS_VIEW);
    cells[MESSAGES] =
        trace_has_messages(trace) ? count_rows(scope, &MESSAGES_VIEW) : cell_number(0);
    cells[PROBLEMS] = cell_number(trace->problems.total);
    cells[TIME_UNIT] = cell_text(text_of(units_time_name(trace->unit_decimals)));
    cells[PARTIAL] = cell_number(trace->trimmed || coverage_is_part(&trace->coverage));
}

static void add_counts(Report *report, const char *label, const Cell *cells, size_t first,
                       size_t last, const char *view)
{
    Buffer text = {0};
    for (size_t column = first; column <= last; column++) {
        const char *name = COLUMNS[column].name;
        if (cells[column].low)
            buffer_format(&text, "%s%s %.*s", text.count ? ", " : "",
                          units_count(cells[column].low).text,
                          (int)strlen(name) - (cells[column].low == 1), name);
    }
    if (text.count)
        report_add(report, LINE_FACT, label, "%s", buffer_terminated(&text))->target.view = view;
    buffer_free(&text);
}

static void add_left_out(const Trace *trace, Report *report)
{
    size_t count = trace->left_out.count;
    if (!count)
        return;
    const char *path = trace->left_out.at[0].path, *slash = strrchr(path, '/'),
               *name = slash && slash[1] ? slash + 1 : path;
    ReportLine *line =
        count == 1 ? report_add(report, LINE_FACT, "Left out", "%s: %s", path,
                                trace->left_out.at[0].reason)
                   : report_add(report, LINE_FACT, "Left out",
                                "%s and %zu more; the files view says why", name, count - 1);
    line->target.view = "files";
}

static void add_facts(const Scope *scope, const Cell *cells, Report *report)
{
    const Trace *trace = scope->trace;
    Window window = scope->selection.window;
    report_add_part(report, "Input")->lesser = true;
    report_add(report, LINE_FACT, "File", "%s (%s)", trace->title, trace->format)->target.view =
        "files";
    if (trace->index_file)
        report_add(report, LINE_FACT, "Index", "%s was used", trace->index_file);
    if (trace->order.count)
        report_add(report, LINE_FACT, "Time", "%s, from %s to %s",
                   units_time(window.to - window.from, trace->decimals).text,
                   units_time_exact(window.from, trace->decimals).text,
                   units_time_exact(window.to, trace->decimals).text)
            ->target.view = "timeline";
    add_counts(report, "Lanes", cells, RANKS, LANES, "lanes");
    add_counts(report, "Records", cells, STATES, MESSAGES, "types");
    EACH (fact, trace->facts)
        report_add(report, LINE_FACT, fact->title, "%s", fact->text.at);
    if (coverage_is_part(&trace->coverage))
        report_add(report, LINE_FACT, "Part", "%s", part_describe(trace, &report->arena).at);
    add_left_out(trace, report);
}

static Cell join_findings(Table *table, const Report *report)
{
    Buffer text = {0};
    EACH (line, report->lines) {
        if (line->kind != LINE_FINDING)
            continue;
        if (text.count)
            buffer_byte(&text, SENTENCE_END);
        utf8_add_harmless(&text, line->text);
    }
    Cell cell = cell_text(text_keep(&table->arena, buffer_text(&text)));
    buffer_free(&text);
    return cell;
}

static bool make_table(Scope *scope, Table *table)
{
    Summary *summary = table->own = NEW(Summary, 1);
    Report *report = &summary->report;
    table->kind = &SUMMARY;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    table->columns[FORMAT].choices = scope->trace->known_formats;
    table->columns[TIME_UNIT].choices = "s ms us ns ps fs";
    table_add_partition(table, NULL, 0, 1, NULL, 0);
    fill_counts(scope, summary->cells);
    warnings_report(scope->trace, scope->selection.window, report);
    /* In the browser, filters are for the trials behind the findings. */
    scope->filtered = scope->trace->trials.count;
    bool made = crashes_report(scope, report) && memory_report(scope, report) &&
                (scope->quick || run_report(scope, report));
    if (made && scope->quick && trace_has_states(scope->trace))
        report_add(report, LINE_FACT, "", "Looking for what made the run slow…");
    add_facts(scope, summary->cells, report);
    warnings_report_harmless(scope->trace, report);
    summary->cells[FINDINGS] = join_findings(table, report);
    return made;
}

static const Report *report_of(const Table *table)
{
    return &((const Summary *)table->own)->report;
}

const View SUMMARY_VIEW = {
    .name = "summary",
    .title = "Overview",
    .purpose = "what is in the trace, and what made the run slow",
    .kind = KIND_STATE,
    .abilities = VIEW_QUICK_FIRST,
    .groups = true,
    .keeps_results = true,
    .table = make_table,
    .report = report_of,
};
