#include "trace/symbol_memo.h"

#include "base/demangle.h"
#include "base/spelling.h"

#include <pthread.h>

/* Pages never move, so they are read without the lock. Only their used parts take memory. */
enum { PAGE_NAMES = 1 << 20, PAGES = 1 << 12 };

typedef _Atomic(const Text *) Slot;

struct SymbolMemo {
    pthread_mutex_t lock;
    _Atomic(Slot *) pages[PAGES];
    Dict modules; /* by the name of a procedure, how many have it */
    Dict labels;  /* the same for shortened signatures */
    bool counted, labels_counted;
    Arena arena;
};

static const Text UNCHANGED = {"", 0};

SymbolMemo *symbol_memo_new(void)
{
    SymbolMemo *memo = NEW(SymbolMemo, 1);
    pthread_mutex_init(&memo->lock, NULL);
    return memo;
}

void symbol_memo_free(SymbolMemo *memo)
{
    for (size_t page = 0; page < PAGES; page++)
        free((void *)memo->pages[page]);
    dict_free(&memo->modules);
    dict_free(&memo->labels);
    arena_free(&memo->arena);
    pthread_mutex_destroy(&memo->lock);
    free(memo);
}

const Text *symbol_memo_find(const SymbolMemo *memo, Name name)
{
    const Slot *page = memo->pages[name / PAGE_NAMES];
    return page ? page[name % PAGE_NAMES] : NULL;
}

const Text *symbol_memo_add(SymbolMemo *memo, Name name, Text label)
{
    pthread_mutex_lock(&memo->lock);
    if (!memo->pages[name / PAGE_NAMES])
        memo->pages[name / PAGE_NAMES] = NEW(Slot, PAGE_NAMES);
    Text *copy = label.size ? arena_get(&memo->arena, sizeof *copy) : NULL;
    if (copy)
        *copy = text_keep(&memo->arena, label);
    const Text *kept = copy ? copy : &UNCHANGED;
    memo->pages[name / PAGE_NAMES][name % PAGE_NAMES] = kept;
    pthread_mutex_unlock(&memo->lock);
    return kept;
}

bool symbol_memo_is_shared(SymbolMemo *memo, const Names *names, Text procedure)
{
    pthread_mutex_lock(&memo->lock);
    for (size_t i = 0; !memo->counted && i < names->list.count; i++) {
        Procedure found = demangle_fortran(names->list.at[i].text);
        if (found.module.size)
            ++*dict_put(&memo->modules, 0, found.procedure);
    }
    memo->counted = true;
    const uint64_t *modules = dict_find(&memo->modules, 0, procedure);
    bool shared = modules && *modules > 1;
    pthread_mutex_unlock(&memo->lock);
    return shared;
}

bool symbol_memo_is_ambiguous(SymbolMemo *memo, const Names *names, Text name)
{
    pthread_mutex_lock(&memo->lock);
    Buffer spelled = {0};
    for (size_t i = 0; !memo->labels_counted && i < names->list.count; i++, spelled.count = 0) {
        Text text = names->list.at[i].text;
        if (spelling_may_differ(text) && spelling_add(&spelled, text, SPELLING_SHOWN))
            ++*dict_put(&memo->labels, 0, buffer_text(&spelled));
    }
    memo->labels_counted = true;
    spelling_add(&spelled, name, SPELLING_SHOWN);
    const uint64_t *count = dict_find(&memo->labels, 0, buffer_text(&spelled));
    buffer_free(&spelled);
    bool ambiguous = count && *count > 1;
    pthread_mutex_unlock(&memo->lock);
    return ambiguous;
}
