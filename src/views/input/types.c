/* The view of the types that --type can name. */
#include "views/view.h"

static const Column COLUMNS[] = {{"kind", UNIT_TEXT, 0, "state event counter message"},
                                 {"type", UNIT_TEXT, COLUMN_SUBJECT, .role = HOLDS_TYPE},
                                 {"type_id", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_REDUNDANT}};
static const char *const KINDS[] = {"state", "event", "counter", "message"};

static bool make_table(Scope *scope, Table *table)
{
    const Trace *trace = scope->trace;
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    for (TypeKind kind = 0; kind < COUNT(KINDS); kind++) {
        EACH (type, trace->types) {
            if (type->kind != kind || !type->used || !type->name || type->on_request)
                continue;
            Cell *row = table_add_row(table);
            row[0] = cell_text(text_of(KINDS[kind]));
            row[1] = cell_name(trace, type->name);
            row[2] = cell_known(type->number);
        }
    }
    return true;
}

static void open_type(const Row *row, Target *target)
{
    Text kind = cell_as_text(row_cell(row, "kind"));
    *target = (Target){.view = text_format(row->arena, "%.*ss", WHOLE(kind)).at,
                       .type = cell_as_text(row_cell(row, "type")).at};
}

static bool has_types(const Trace *trace)
{
    return trace_type_count(trace);
}

const View TYPES_VIEW = {
    .name = "types",
    .title = "Types",
    .purpose = "what --type can name",
    .kind = KIND_CONTAINER,
    .has = has_types,
    .table = make_table,
    .open = open_type,
};
