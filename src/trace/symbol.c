#include "trace/symbol.h"

#include "base/demangle.h"
#include "base/spelling.h"

static Spelling or_with_module(const Trace *trace, Text text, Spelling spelling)
{
    Procedure found = demangle_fortran(text);
    return found.module.size &&
                   symbol_memo_is_shared(trace->cache->symbols, &trace->names, found.procedure)
               ? SPELLING_BRIEF
               : spelling;
}

/* Whether shortening has taken from its template lists what tells it from another name. */
static bool is_ambiguous(const Trace *trace, Text text, Text shortened)
{
    return text_find(shortened, "<...>") &&
           symbol_memo_is_ambiguous(trace->cache->symbols, &trace->names, text);
}

Text symbol_label(const Trace *trace, Name name)
{
    Text text = trace_text(trace, name);
    if (!spelling_may_differ(text))
        return text;
    const Text *label = symbol_memo_find(trace->cache->symbols, name);
    if (!label) {
        Buffer spelled = {0};
        bool differs = spelling_add(&spelled, text, or_with_module(trace, text, SPELLING_SHOWN));
        if (is_ambiguous(trace, text, buffer_text(&spelled))) {
            spelled.count = 0;
            spelling_add(&spelled, text, SPELLING_APART);
        }
        label = symbol_memo_add(trace->cache->symbols, name,
                                differs ? buffer_text(&spelled) : TEXT(""));
        buffer_free(&spelled);
    }
    return label->size ? *label : text;
}

Text symbol_shown(const Trace *trace, Name name, Arena *arena)
{
    Text text = trace_text(trace, name);
    Buffer spelled = {0};
    bool differs = spelling_add(&spelled, text, or_with_module(trace, text, SPELLING_BARE));
    if (differs && is_ambiguous(trace, text, buffer_text(&spelled))) {
        spelled.count = 0;
        spelling_add(&spelled, text, SPELLING_APART);
        spelled.count -= text_ends(buffer_text(&spelled), "(...)") ? strlen("(...)") : 0;
    }
    if (differs)
        text = text_keep(arena, buffer_text(&spelled));
    buffer_free(&spelled);
    return text;
}

bool symbol_is_known(const Trace *trace, Text typed)
{
    bool known = trace_find_name(trace, typed);
    for (Name name = 1; !known && name < trace_name_count(trace); name++) {
        const Text *label = symbol_memo_find(trace->cache->symbols, name);
        known = label && text_equal(*label, typed);
    }
    return known;
}

bool symbol_lacks_demangler(const Trace *trace)
{
    for (Name name = 0; !demangle_knows_cxx() && name < trace_name_count(trace); name++)
        if (demangle_is_cxx(trace_text(trace, name)))
            return true;
    return false;
}
