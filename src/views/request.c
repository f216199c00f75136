#include "views/request.h"

typedef struct {
    size_t in_request, in_text;
    const TextList *(*split)(const char *text,
                             Arena *arena); /* NULL for a member that stays text */
} Member;

#define OF(member) .in_request = offsetof(Request, member), .in_text = offsetof(RequestText, member)

/* All but the ranks and the time, which have types of their own. */
static const Member MEMBERS[] = {
    {OF(lane)},
    {OF(iteration)},
    {OF(type)},
    {OF(match)},
    {OF(exclude)},
    {OF(where)},
    {OF(by), .split = list_of_words},
    {OF(columns), .split = list_of_words},
    {OF(sort)},
    {OF(limit)},
    {OF(picture)},
    {OF(derive), .split = list_of_formulas},
    {OF(elide), .split = list_of_names},
    {OF(fold), .split = list_of_words},
    {OF(unfold), .split = list_of_words},
    {OF(depth)},
    {OF(collapse)},
    {OF(srcdir)},
    {OF(bottom_up)},
    {OF(root)},
    {OF(bins)},
    {OF(linear)},
    {OF(durations)},
    {OF(wide)},
    {OF(frames)},
    {OF(brief)},
    {OF(colour_by)},
    {OF(show), .split = list_of_words},
};

_Static_assert(sizeof(RequestText) == (COUNT(MEMBERS) + 2) * sizeof(const char *),
               "every option of a request needs its row in MEMBERS");

static const char *member_text(const Request *request, const Member *member)
{
    const void *slot = (const char *)request + member->in_request;
    return member->split ? list_text(*(const TextList *const *)slot) : *(const char *const *)slot;
}

bool request_parse(Request *request, const RequestText *text, Arena *arena, Error *error)
{
    *request = (Request){0};
    for (const Member *member = MEMBERS; member < MEMBERS + COUNT(MEMBERS); member++) {
        const char *typed = *(const char *const *)((const char *)text + member->in_text);
        void *slot = (char *)request + member->in_request;
        if (member->split)
            *(const TextList **)slot = member->split(typed, arena);
        else
            *(const char **)slot = typed;
    }
    return ranks_parse(&request->rank, text->rank, arena, error) &&
           period_parse(&request->time, text->time, error);
}

RequestText request_spell(const Request *request, const Trace *trace, Arena *arena)
{
    RequestText text = {.rank = ranks_text(request->rank),
                        .time = period_spell(&request->time, arena)};
    for (const Member *member = MEMBERS; member < MEMBERS + COUNT(MEMBERS); member++)
        *(const char **)((char *)&text + member->in_text) = member_text(request, member);
    if (request->one_lane)
        text.lane =
            request_pattern_for(trace_text(trace, trace->lanes.at[request->lane_id].name), arena);
    return text;
}

static bool is_same(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool request_equal(const Request *a, const Request *b)
{
    for (const Member *member = MEMBERS; member < MEMBERS + COUNT(MEMBERS); member++)
        if (!is_same(member_text(a, member), member_text(b, member)))
            return false;
    return is_same(ranks_text(a->rank), ranks_text(b->rank)) && a->one_lane == b->one_lane &&
           a->lane_id == b->lane_id && period_equal(&a->time, &b->time);
}

Request request_lanes(const Request *request)
{
    return (Request){.rank = request->rank,
                     .lane = request->lane,
                     .one_lane = request->one_lane,
                     .lane_id = request->lane_id};
}

void request_confine(Request *request, const Request *kept)
{
    if (!request->rank)
        request->rank = kept->rank;
    if (!request->lane && !request->one_lane)
        request->lane = kept->lane;
    if (!period_is_given(&request->time))
        request->time = kept->time;
}

#define EXACT_START "(?-i)^"

const char *request_pattern_for(Text name, Arena *arena)
{
    Buffer pattern = {0};
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = (uint8_t)name.at[i];
        if (byte < ' ')
            buffer_format(&pattern, "\\x%02x", byte);
        else
            buffer_format(&pattern, "%s%c", strchr("\\^$.[]|()?*+{}", byte) ? "\\" : "", byte);
    }
    const char *kept = text_format(arena, EXACT_START "%s$", buffer_terminated(&pattern)).at;
    buffer_free(&pattern);
    return kept;
}

const char *request_shown_pattern(const char *pattern, Arena *arena)
{
    Text rest = text_of(pattern);
    if (!text_take(&rest, EXACT_START))
        return pattern;
    Buffer name = {0};
    for (size_t i = 0; i + 1 < rest.size; i++) {
        i += rest.at[i] == '\\';
        buffer_byte(&name, rest.at[i]);
    }
    Text kept = text_keep(arena, buffer_text(&name));
    buffer_free(&name);
    return kept.size && is_same(request_pattern_for(kept, arena), pattern) ? kept.at : pattern;
}
