#include "parsers/chrome/layout.h"

static const struct {
    const char *key;
    Member member;
} MEMBERS[] = {
    {"ph", MEMBER_PHASE},     {"name", MEMBER_NAME},  {"cat", MEMBER_CATEGORY},
    {"id", MEMBER_ID},        {"id2", MEMBER_ID},     {"s", MEMBER_SCOPE},
    {"pid", MEMBER_PROCESS},  {"tid", MEMBER_THREAD}, {"ts", MEMBER_TIME},
    {"dur", MEMBER_DURATION},
};

/* A step's text, as it is found to be. */
typedef struct {
    JsonValue key;
    Member member;
    bool in_args;
} Gap;

static Member member_of(Text key)
{
    for (size_t i = 0; i < COUNT(MEMBERS); i++)
        if (text_is(key, MEMBERS[i].key))
            return MEMBERS[i].member;
    return MEMBER_OTHER;
}

/* Returns where the next value begins, or where the event has ended. */
static const char *take_gap(JsonText *json, const char *at, bool is_first, Gap *gap)
{
    for (;;) {
        at = json_skip_blanks(at);
        bool has_comma = !is_first && *at == ',';
        at = json_skip_blanks(at + has_comma);
        if (*at == '}' && !gap->in_args)
            return at + 1;
        if (*at == '}') {
            gap->in_args = is_first = false;
            at++;
            continue;
        }
        at = is_first || has_comma ? json_take_key(json, at, &gap->key) : json_fail(json, at);
        if (!at || gap->in_args || *at != '{' || !text_is(gap->key.text, "args")) {
            gap->member = gap->in_args ? MEMBER_ARGUMENT : member_of(gap->key.text);
            return at;
        }
        gap->in_args = is_first = true;
        at++;
    }
}

static Step *new_step(Layout *layout, const Step *after, Text text, const Gap *gap)
{
    Step *step = arena_get(&layout->arena, sizeof *step + text.size + sizeof(Sixteen));
    *step = (Step){.size = (uint32_t)text.size,
                   .member = (uint8_t)gap->member,
                   .in_args = gap->in_args,
                   .previous = after};
    memset(mempcpy(step->text, text.at, text.size), 0, sizeof(Sixteen));
    if (gap->member == MEMBER_ARGUMENT)
        step->key = text_keep(&layout->arena, json_spell(gap->key, &layout->scratch));
    return step;
}

/* `"args": ` before null would match one before a brace too, and a zero would match the padding. */
static bool can_be_usual(const Step *step, const Gap *gap)
{
    return !memchr(step->text, 0, step->size) &&
           (step->member != MEMBER_OTHER || !text_is(gap->key.text, "args"));
}

Step *layout_learn(Layout *layout, Step *after, JsonText *json, const char *at)
{
    Gap gap = {.member = MEMBER_NONE, .in_args = after->in_args};
    bool is_first = after == layout->first;
    /* A problem in a key would be found only the first time, so none is. */
    JsonText keys = *json;
    const char *end = take_gap(&keys, at + is_first, is_first, &gap);
    json->failure = keys.failure;
    if (!end)
        return NULL;
    layout->scratch.count = 0;
    buffer_add(&layout->scratch, (Text){(const char *)&after, sizeof(Step *)});
    buffer_add(&layout->scratch, text_between(at, end));
    uint64_t *place = dict_put(&layout->places, 0, buffer_text(&layout->scratch));
    if (!*place) {
        *PUSH(layout->steps) = new_step(layout, after, text_between(at, end), &gap);
        *place = layout->steps.count;
    }
    Step *step = layout->steps.at[*place - 1];
    if (can_be_usual(step, &gap))
        after->usual[after->replaced++ % USUAL_STEPS] = step;
    return step;
}

void layout_init(Layout *layout)
{
    *layout = (Layout){0};
    layout->first = new_step(layout, NULL, TEXT(""), &(Gap){.member = MEMBER_NONE});
}

void layout_free(Layout *layout)
{
    free((void *)layout->steps.at);
    dict_free(&layout->places);
    arena_free(&layout->arena);
    buffer_free(&layout->scratch);
}
