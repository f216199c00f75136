#include "views/records/counter_choice.h"

#include "trace/derive.h"

static bool drop_unwanted(const Scope *scope, Ids *types)
{
    uint8_t *wanted;
    bool valid = scope_names(scope, &wanted);
    size_t kept = 0;
    EACH (id, *types)
        if (!wanted || wanted[trace_type(scope->trace, *id)->name])
            types->at[kept++] = *id;
    types->count = kept;
    free(wanted);
    return valid;
}

/* Whether some counter or formula has just this name, so that case is to matter. */
static bool is_exact(const Trace *trace, const Formulas *formulas, const char *name)
{
    bool exact = false;
    EACH (formula, *formulas)
        exact |= text_is((*formula)->name, name);
    EACH (type, trace->types)
        exact |= type->kind == KIND_COUNTER && !type->on_request &&
                 text_is(trace_text(trace, type->name), name);
    return exact;
}

bool counter_choice_find(Scope *scope, const char *name, CounterChoice *choice)
{
    *choice = (CounterChoice){0};
    if (!formulas_parse(&choice->formulas, scope->trace, scope->request.derive, scope->error))
        return false;
    size_t kept = 0;
    bool exact = name && is_exact(scope->trace, &choice->formulas, name);
    EACH (formula, choice->formulas) {
        if (!name || (exact ? text_is : text_is_folded)((*formula)->name, name))
            choice->formulas.at[kept++] = *formula;
        else
            formula_free(*formula);
    }
    choice->formulas.count = kept;
    return (name && kept) ||
           (select_types(&choice->types, scope->trace, name, KIND_COUNTER, scope->error) &&
            (name || scope->request.by || drop_unwanted(scope, &choice->types)));
}

bool counter_choice_keep_wanted(const Scope *scope, CounterChoice *choice)
{
    Table *names = table_new(scope->trace, scope->work);
    table_add_columns(names, &(Column){"name", UNIT_TEXT, COLUMN_SUBJECT}, 1);
    EACH (formula, choice->formulas)
        *table_add_row(names) = cell_text((*formula)->name);
    table_count(names);
    Scope own = *scope;
    own.request.where = NULL;
    bool valid = view_filter(&own, names) && drop_unwanted(scope, &choice->types);
    size_t kept = 0;
    for (size_t i = 0; i < choice->formulas.count; i++) {
        if (mask_has(&names->partitions.at[0].mask, i))
            choice->formulas.at[kept++] = choice->formulas.at[i];
        else
            formula_free(choice->formulas.at[i]);
    }
    choice->formulas.count = kept;
    table_free(names);
    return valid;
}

bool counter_choice_make_formulas(Scope *scope, CounterChoice *choice)
{
    if (!derive_tracks(scope->trace, choice->types.at, choice->types.count, scope->work,
                       scope->error))
        return false;
    EACH (formula, choice->formulas) {
        TypeId type = formula_type(*formula, scope->trace, scope->work, scope->error);
        if (type == NO_TYPE)
            return false;
        *PUSH(choice->types) = type;
    }
    return true;
}

void counter_choice_free(CounterChoice *choice)
{
    formulas_free(&choice->formulas);
    free(choice->types.at);
}
