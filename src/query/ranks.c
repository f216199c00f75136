#include "query/ranks.h"

#include "base/sort.h"

static RankList *new_list(Text text, size_t room, Arena *arena)
{
    RankList *list = arena_get(arena, sizeof *list + room * sizeof *list->at);
    *list = (RankList){.text = text_keep(arena, text).at};
    return list;
}

static bool parse_range(Text text, RankRange *range)
{
    *range = (RankRange){.step = 1, .excluded = text_take(&text, "^")};
    if (!number_take_unsigned(&text, &range->first))
        return false;
    range->last = range->first;
    if (text_take(&text, "-") && !number_take_unsigned(&text, &range->last))
        range->last = INT32_MAX;
    if (text_take(&text, ":") && !number_take_unsigned(&text, &range->step))
        return false;
    return !text.size && range->step && range->first <= range->last;
}

bool ranks_parse(const RankList **list, const char *text, Arena *arena, Error *error)
{
    *list = NULL;
    if (!text)
        return true;
    size_t room = 1;
    for (const char *at = text; *at; at++)
        room += *at == ',';
    RankList *made = new_list(text_of(text), room, arena);
    made->only_excludes = true;
    for (Text rest = text_of(text); rest.size || !made->count; made->count++) {
        Text item = text_trim(text_cut(&rest, ','));
        if (!parse_range(item, &made->at[made->count]))
            return FAIL(
                error, ERROR_USAGE,
                "'%.*s' is not a rank or a range of ranks; write for example 0-3,8,^2 or 0-63:8",
                SHOWN(item));
        made->only_excludes &= made->at[made->count].excluded;
    }
    *list = made;
    return true;
}

static int by_number(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Takes the run of successive ranks that begins at `index`. They must be sorted. */
static RankRange take_run(const Ids *ranks, size_t *index)
{
    RankRange run = {.first = ranks->at[*index], .last = ranks->at[*index], .step = 1};
    for (; *index < ranks->count && ranks->at[*index] <= run.last + 1; ++*index)
        run.last = ranks->at[*index];
    return run;
}

void ranks_spell(Buffer *buffer, Ids *ranks)
{
    SORT(*ranks, by_number);
    for (size_t index = 0; index < ranks->count;) {
        const char *comma = index ? "," : "";
        RankRange run = take_run(ranks, &index);
        buffer_format(buffer, "%s%lu", comma, (unsigned long)run.first);
        if (run.last > run.first)
            buffer_format(buffer, "-%lu", (unsigned long)run.last);
    }
}

const RankList *ranks_of(Ids *ranks, Arena *arena)
{
    if (!ranks->count)
        return NULL;
    Buffer text = {0};
    ranks_spell(&text, ranks);
    RankList *list = new_list(buffer_text(&text), ranks->count, arena);
    buffer_free(&text);
    for (size_t index = 0; index < ranks->count;)
        list->at[list->count++] = take_run(ranks, &index);
    return list;
}

const RankList *ranks_one(int32_t rank, Arena *arena)
{
    return ranks_of(&(Ids){.at = &(uint32_t){(uint32_t)rank}, .count = 1}, arena);
}

const RankList *ranks_copy(const RankList *list, Arena *arena)
{
    RankList *copy = new_list(text_of(list->text), list->count, arena);
    copy->only_excludes = list->only_excludes;
    copy->count = list->count;
    memcpy(copy->at, list->at, list->count * sizeof *list->at);
    return copy;
}

bool ranks_have(const RankList *list, int32_t rank)
{
    bool has = !list || list->only_excludes;
    uint64_t number = (uint64_t)rank;
    for (size_t i = 0; list && rank != NO_RANK && i < list->count; i++) {
        const RankRange *range = &list->at[i];
        if (number < range->first || number > range->last || (number - range->first) % range->step)
            continue;
        if (range->excluded)
            return false;
        has = true;
    }
    return has;
}

int32_t ranks_only(const RankList *list)
{
    bool one = list && list->count == 1 && !list->only_excludes &&
               list->at[0].first == list->at[0].last && list->at[0].first <= INT32_MAX;
    return one ? (int32_t)list->at[0].first : NO_RANK;
}
