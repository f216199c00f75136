/* Keeps the labels of names once they have been asked for. Unlike the rest of the cache, any thread
 * may add to it. */
#pragma once

#include "trace/names.h"

typedef struct SymbolMemo SymbolMemo;

SymbolMemo *symbol_memo_new(void);
void symbol_memo_free(SymbolMemo *memo);
/* NULL if the name has no label yet. */
const Text *symbol_memo_find(const SymbolMemo *memo, Name name);
/* Returns a copy of the label. An empty one says that the name is its own label. */
const Text *symbol_memo_add(SymbolMemo *memo, Name name, Text label);
/* Whether several Fortran modules among the names have a procedure of this name. */
bool symbol_memo_is_shared(SymbolMemo *memo, const Names *names, Text procedure);
/* Whether several of the names are shortened to the same label as this one. */
bool symbol_memo_is_ambiguous(SymbolMemo *memo, const Names *names, Text name);
