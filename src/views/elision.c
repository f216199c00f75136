#include "views/elision.h"

#include "base/spelling.h"

static Name name_spelled(const Trace *trace, Text item)
{
    Buffer meant = {0};
    list_add_meant(&meant, item, ',');
    Text text = buffer_text(&meant);
    Name name = trace_find_name(trace, text);
    if (!name && trace->name_prefix && text_take(&text, trace->name_prefix))
        name = trace_find_name(trace, text);
    buffer_free(&meant);
    return name;
}

/* A bare comma is part of a name if that makes one, and the pieces are not all names themselves. */
static Name take_name(const Trace *trace, const TextList *list, size_t *next)
{
    enum { MOST_BARE_COMMAS = 100 };
    size_t start = (*next)++;
    Text first = list->at[start];
    Name name = name_spelled(trace, first);
    bool all_names = name;
    for (size_t i = start + 1; i < list->count && i <= start + MOST_BARE_COMMAS; i++) {
        Text piece = list->at[i];
        all_names = all_names && name_spelled(trace, piece);
        Name longer =
            all_names ? NO_NAME : name_spelled(trace, text_between(first.at, text_end(piece)));
        if (longer) {
            name = longer;
            *next = i + 1;
        }
    }
    return name;
}

static int count_open_brackets(Text text)
{
    int open = 0;
    for (size_t i = 0; i < text.size; i++)
        open += (text.at[i] == '(' || text.at[i] == '<') - (text.at[i] == ')' || text.at[i] == '>');
    return open;
}

/* Each item, and each run of them that is one signature with bare commas in its brackets. */
static Dict list_spellings(const TextList *list)
{
    Dict typed = {0};
    Buffer meant = {0};
    for (size_t first = 0; first < list_count(list); first++) {
        meant.count = 0;
        list_add_meant(&meant, list->at[first], ',');
        dict_put(&typed, 0, buffer_text(&meant));
        size_t last = first;
        for (int open = count_open_brackets(list->at[first]); open > 0 && last + 1 < list->count;)
            open += count_open_brackets(list->at[++last]);
        dict_put(&typed, 0, text_between(list->at[first].at, text_end(list->at[last])));
    }
    buffer_free(&meant);
    return typed;
}

static bool is_listed(void *typed, Text spelled)
{
    return dict_find(typed, 0, spelled);
}

static void add_demangled(const Scope *scope, Ids *names)
{
    Dict typed = list_spellings(scope->request.elide);
    for (Name name = 1;
         typed.count && name < trace_name_count(scope->trace) && !work_stopped(scope->work); name++)
        if (spelling_any(trace_text(scope->trace, name), is_listed, &typed))
            *PUSH(*names) = name;
    dict_free(&typed);
}

Ids elision_names(const Scope *scope)
{
    Ids names = {0};
    for (size_t next = 0; next < list_count(scope->request.elide);) {
        Name name = take_name(scope->trace, scope->request.elide, &next);
        if (name)
            *PUSH(names) = name;
    }
    add_demangled(scope, &names);
    return names;
}
