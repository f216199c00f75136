/* A choice of ranks, such as "0-3,8,^2" or "0-63:8". */
#pragma once

#include "base/buffer.h"
#include "trace/trace.h"

typedef struct {
    uint64_t first, last, step;
    bool excluded;
} RankRange;

/* It never changes, and lasts as long as its arena. NULL stands for all ranks. */
typedef struct {
    const char *text;   /* for the header and for commands */
    bool only_excludes; /* so it has every rank that it does not name */
    size_t count;
    RankRange at[];
} RankList;

/* The text may be NULL. */
USE_RESULT bool ranks_parse(const RankList **list, const char *text, Arena *arena, Error *error);
/* Sorts the ranks. Gives NULL if there are none. */
const RankList *ranks_of(Ids *ranks, Arena *arena);
const RankList *ranks_one(int32_t rank, Arena *arena);
const RankList *ranks_copy(const RankList *list, Arena *arena);

static inline const char *ranks_text(const RankList *list)
{
    return list ? list->text : NULL;
}

bool ranks_have(const RankList *list, int32_t rank);
/* The rank, if the list names just one; else NO_RANK. */
int32_t ranks_only(const RankList *list);
/* Such as "0-3,8". Sorts the ranks. */
void ranks_spell(Buffer *buffer, Ids *ranks);
