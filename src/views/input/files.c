/* The view that says which files were read, and which were left out. */
#include "views/view.h"

static const Column COLUMNS[] = {
    {"file", UNIT_TEXT, COLUMN_SUBJECT}, {"read", UNIT_FLAG, 0}, {"reason", UNIT_TEXT, 0}};

static void add_row(Table *table, const char *path, const char *reason)
{
    Cell *row = table_add_row(table);
    row[0] = cell_text(text_of(path));
    row[1] = cell_number(!reason);
    row[2] = reason ? cell_text(text_of(reason)) : NO_CELL;
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    EACH (file, scope->trace->left_out)
        add_row(table, file->path, file->reason);
    EACH (file, scope->trace->files)
        add_row(table, *file, NULL);
    return true;
}

static bool has_left_out(const Trace *trace)
{
    return trace->left_out.count;
}

const View FILES_VIEW = {
    .name = "files",
    .title = "Files",
    .purpose = "the files that were read, and those that were left out",
    .kind = KIND_CONTAINER,
    .abilities = VIEW_LISTS_FILES,
    .has = has_left_out,
    .table = make_table,
};
