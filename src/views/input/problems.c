/* The view of what is wrong in the input. */
#include "views/view.h"

enum { KIND, OCCURRENCES, FILE_NAME, LINE, MESSAGE, PLACES };

#define AS_WORD(name, text) " " text

static const Column COLUMNS[] = {
    {"kind", UNIT_TEXT, COLUMN_SUBJECT, PROBLEM_KINDS(AS_WORD)},
    {"count", UNIT_COUNT, 0},
    {"file", UNIT_TEXT, COLUMN_TAIL},
    {"line", UNIT_NUMBER, COLUMN_SPARSE},
    {"message", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_PROSE},
    {"also_at", UNIT_TEXT, COLUMN_OPTIONAL},
};

static Text file_of(const Trace *trace, Place place)
{
    return text_of(place && place_file(place) < trace->files.count
                       ? trace->files.at[place_file(place)]
                       : NULL);
}

static Cell further_places(Table *table, const ProblemGroup *group)
{
    Buffer places = {0};
    for (size_t i = 1; i < MIN(group->count, PROBLEM_EXAMPLES); i++) {
        Place place = group->first[i].place, previous = group->first[i - 1].place;
        if (place == previous)
            continue;
        Text file =
            place_file(place) == place_file(previous) ? TEXT("") : file_of(table->trace, place);
        buffer_format(&places, "%s%.*s%s%lu", places.count ? " " : "", WHOLE(file),
                      file.size ? ":" : "", (unsigned long)place_line(place));
    }
    Cell cell = cell_text(text_keep(&table->arena, buffer_text(&places)));
    buffer_free(&places);
    return cell;
}

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        if (!problems_count(&trace->problems, kind))
            continue;
        const ProblemGroup *group = &trace->problems.kinds[kind];
        Cell *row = table_add_row(table);
        row[KIND] = cell_text(text_of(problem_name(kind)));
        row[OCCURRENCES] = cell_number(group->count);
        row[FILE_NAME] = cell_text(file_of(trace, group->first[0].place));
        row[LINE] = place_line(group->first[0].place)
                        ? cell_number(place_line(group->first[0].place))
                        : NO_CELL;
        row[MESSAGE] = cell_text(text_of(group->first[0].message));
        row[PLACES] = further_places(table, group);
    }
    if (!trace->problems.total)
        table_note(table, "No problems were found.");
    return true;
}

static void list_examples(const Row *row, Report *report)
{
    const Trace *trace = row->table->trace;
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++) {
        if (!text_is(cell_as_text(row_cell(row, "kind")), problem_name(kind)))
            continue;
        const ProblemGroup *group = &trace->problems.kinds[kind];
        report_add(report, LINE_HEADING, "", "First places");
        for (const Problem *problem = group->first;
             problem < group->first + MIN(group->count, PROBLEM_EXAMPLES); problem++)
            report_add(report, LINE_FACT, "", "%s:%lu: %s", file_of(trace, problem->place).at,
                       (unsigned long)place_line(problem->place), problem->message);
    }
}

static bool has_problems(const Trace *trace)
{
    return trace->problems.total;
}

const View PROBLEMS_VIEW = {
    .name = "problems",
    .title = "Problems",
    .purpose = "what is wrong in the input, and where",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_DETAILS | VIEW_LISTS_PROBLEMS,
    .has = has_problems,
    .table = make_table,
    .detail = list_examples,
};
