#include "ui/cli/view_help.h"

#define OF(member) offsetof(Options, member)

/* The help of an option for particular views begins with their names. */
static bool is_named_by(const View *view, const Option *option)
{
    Text help = text_of(option->help);
    for (Text names = text_cut(&help, ':'); names.size;)
        if (text_is(text_trim(text_cut(&names, ',')), view->name))
            return true;
    return false;
}

bool view_help_takes(const View *view, const Option *option)
{
    size_t offset = option->offset;
    bool has_rows = view_can(view, VIEW_SORTS);
    if (option->group == GROUP_VIEWS)
        return is_named_by(view, option);
    if (offset == OF(request.type))
        return view->kind != KIND_CONTAINER;
    if (offset == OF(request.match) || offset == OF(request.exclude) || offset == OF(request.where))
        return !view->report;
    if (offset == OF(request.by))
        return view->keys || (has_rows && !view->groups);
    if (offset == OF(request.picture))
        return view_can(view, VIEW_TWO_FORMS);
    if (offset == OF(request.columns) || offset == OF(fail_if))
        return view->table;
    return (option->group == GROUP_SHAPE && has_rows) ||
           (option->group == GROUP_SELECT && offset < sizeof(RequestText)) ||
           offset == OF(format) || offset == OF(output);
}

/* A view names its columns even if it has no rows, so a trace with nothing in it will do. */
void view_help_columns(Buffer *out, const View *view)
{
    Trace *trace = trace_new();
    trace->ranks = 1;
    Work work = {.jobs = 1};
    Scope scope = {.trace = trace,
                   .runs = {(Trace *[]){trace, trace}, 2},
                   .work = &work,
                   .error = &(Error){0},
                   .for_columns = true};
    Table *table = table_new(trace, &work);
    if (view->table && scope_open(&scope))
        (void)!view->table(&scope, table);
    for (size_t i = 0; i < table->width; i++)
        buffer_format(out, "%s%s", i ? " " : "", table->columns[i].name);
    table_free(table);
    scope_close(&scope);
    trace_free(trace);
}
