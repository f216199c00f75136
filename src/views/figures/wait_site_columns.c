#include "views/figures/wait_site_columns.h"

#include "views/records/listing.h"

enum { FUNCTION, FILE_NAME, LINE };

static const Column COLUMNS[] = {
    {"function", UNIT_TEXT, COLUMN_OPTIONAL},
    {"file", UNIT_TEXT, COLUMN_TAIL | COLUMN_OPTIONAL | COLUMN_REDUNDANT},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL | COLUMN_REDUNDANT},
};

static bool names_any(const TextList *names)
{
    for (size_t i = 0; i < COUNT(COLUMNS); i++)
        if (list_has(names, text_of(COLUMNS[i].name)))
            return true;
    return false;
}

static bool tests_any(const char *source, const Table *table, size_t first)
{
    Expression *condition =
        source ? expression_condition(text_of(source), &table->vocabulary, &(Error){0}) : NULL;
    bool any = condition && expression_columns(condition) >> first;
    expression_free(condition);
    return any;
}

bool wait_site_columns_add(SiteColumns *columns, Scope *scope, Table *table)
{
    const Request *request = &scope->request;
    *columns = (SiteColumns){.first = table->width};
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    columns->apart = names_any(request->by) || tests_any(request->where, table, columns->first);
    bool shown = !request->columns || scope->picture_only || table->caveats.wanted ||
                 view_named_columns(request, table) >> columns->first;
    columns->wanted = columns->apart || (shown && !request->by);
    return !columns->wanted ||
           wait_sites_prepare(&columns->sites, scope->trace, scope->work, scope->error);
}

void wait_site_columns_fill(SiteColumns *columns, Table *table, const Waits *waits,
                            const WaitSum *sum)
{
    if (!columns->wanted)
        return;
    const Trace *trace = table->trace;
    const WaitList *list = &waits->of_lane[sum->longest.lane];
    WaitSites sites = columns->sites;
    Code found = wait_sites_find(&sites, &list->at[sum->longest_index]);
    Cell *cells = table->cells.at + table->cells.count - table->width + columns->first;
    cells[FUNCTION] = cell_name(trace, found.name);
    cells[FILE_NAME] = listing_file(trace, found.site, trace->source_root);
    cells[LINE] = listing_line(trace, found.site);
    if (found.name && sum->count > 1 && !columns->apart && !columns->noted) {
        table_note(table,
                   "The function is that of a row's longest wait; --by function adds up each.");
        columns->noted = true;
    }
}
