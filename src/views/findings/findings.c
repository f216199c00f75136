/* The findings view: what made the run slow, on which ranks, where in the code and when. */
#include "views/findings/sentence.h"
#include "views/view.h"

#include <math.h>

enum { KIND, LOSS, RANKS, FUNCTION, FILE_NAME, LINE, START, END, SENTENCE };

static const Column COLUMNS[] = {
    {"kind", UNIT_TEXT, 0, SENTENCE_KINDS},
    {"loss", UNIT_SHARE, COLUMN_SPARSE},
    {"ranks", UNIT_TEXT, COLUMN_OPTIONAL},
    {"function", UNIT_TEXT, COLUMN_OPTIONAL},
    {"file", UNIT_TEXT, COLUMN_DETAIL},
    {"line", UNIT_NUMBER, COLUMN_DETAIL | COLUMN_SPARSE},
    {"start_ns", UNIT_INSTANT, COLUMN_DETAIL | COLUMN_SPARSE, .role = HOLDS_START},
    {"end_ns", UNIT_INSTANT, COLUMN_DETAIL | COLUMN_SPARSE, .role = HOLDS_END},
    {"text", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_PROSE},
};

static Cell ranks_cell(Table *table, const Finding *finding)
{
    Ids ranks = {0};
    EACH (lane, finding->lanes)
        if (table->trace->lanes.at[*lane].rank != NO_RANK)
            *PUSH(ranks) = (uint32_t)table->trace->lanes.at[*lane].rank;
    const RankList *list = ranks_of(&ranks, &table->arena);
    free(ranks.at);
    return list ? cell_text(text_of(list->text)) : NO_CELL;
}

static void add_row(Table *table, const Wording *wording, const Finding *finding)
{
    const Trace *trace = table->trace;
    Cell *row = table_add_row(table);
    row[KIND] = cell_text(text_of(sentence_kind(finding->kind)));
    row[LOSS] = isnan(finding->loss) ? NO_CELL : cell_real(MIN(finding->loss, 1));
    row[RANKS] = ranks_cell(table, finding);
    if (!trace_name_info(trace, finding->code.name)->is_unknown)
        row[FUNCTION] = cell_name(trace, finding->code.name);
    if (finding->code.site) {
        row[FILE_NAME] = cell_name(trace, trace->sites.at[finding->code.site].file);
        row[LINE] = cell_number(trace->sites.at[finding->code.site].line);
    }
    if (finding->evidence.to > finding->evidence.from) {
        row[START] = cell_time(trace, finding->evidence.from);
        row[END] = cell_time(trace, finding->evidence.to);
    }
    row[SENTENCE] = cell_text(sentence_of(wording, finding));
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    Diagnosis diagnosis;
    bool made = diagnosis_of(&diagnosis, scope->trace, scope->selection.window,
                             scope->request.iteration, scope->work, scope->error);
    Wording wording = wording_new(scope->trace, &diagnosis, scope->selection.window, &table->arena);
    size_t count = made ? diagnosis.findings.count : 0;
    Target *targets = table->own = arena_get(&table->arena, (count + 1) * sizeof *targets);
    for (size_t i = 0; i < count; i++) {
        add_row(table, &wording, &diagnosis.findings.at[i]);
        targets[i] = sentence_target(&diagnosis.findings.at[i]);
    }
    if (count && sentence_on_lanes(scope))
        table_note(table, "%s", sentence_on_lanes(scope));
    if (made && diagnosis.polls)
        table_note(table, SENTENCE_ON_POLLING);
    if (count && trace_name_info(scope->trace, diagnosis.findings.at[0].code.name)->is_unknown)
        table_note(table,
                   "A phase with no recorded function goes by the calls or states before and "
                   "after it. Record functions or callers to have its name and line.");
    findings_free(&diagnosis.findings);
    if (made && diagnosis.unavailable.kind && !count)
        return FAIL(scope->error, ERROR_UNAVAILABLE, "%s", diagnosis.unavailable.message);
    return made;
}

static void open_finding(const Row *row, Target *target)
{
    *target = ((const Target *)row->table->own)[row_position(row->id)];
}

const View FINDINGS_VIEW = {
    .name = "findings",
    .title = "Findings",
    .purpose = "what made the run slow, on which ranks, where and when",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_DETAILS,
    .has = trace_has_states,
    .judges_run = true,
    .table = make_table,
    .open = open_finding,
};
