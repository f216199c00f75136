/* The ways in which a file lays its events out. A producer has few, so the text between two values
 * is learned once, and after that only compared: no key is looked up, and no blank is skipped. */
#pragma once

#include "base/dict.h"
#include "parsers/chrome/json.h"

/* What follows a step's text. */
typedef enum {
    MEMBER_ARGUMENT, /* one of `args` */
    MEMBER_PHASE,
    MEMBER_NAME,
    MEMBER_CATEGORY,
    MEMBER_ID,
    MEMBER_SCOPE,
    MEMBER_OTHER,
    MEMBER_PROCESS, /* this and the next three are mostly numbers */
    MEMBER_THREAD,
    MEMBER_TIME,
    MEMBER_DURATION,
    MEMBER_NONE, /* the event has ended */
} Member;

enum { USUAL_STEPS = 6 };

/* The text from the end of one value to the start of the next, such as `, "ts": `. */
typedef struct Step {
    struct Step *usual[USUAL_STEPS]; /* some that have followed it */
    uint32_t size;
    uint8_t member;
    uint8_t replaced; /* the last of `usual` that was */
    bool in_args;
    const struct Step *previous;
    Text key;            /* of an argument */
    struct Shape *shape; /* of an event that ends with it, once someone has needed that */
    char text[];
} Step;

typedef struct {
    Step *first; /* stands before an event's opening brace */
    ARRAY(Step *) steps;
    Dict places; /* in `steps`, from 1: by the step before and the text */
    Arena arena;
    Buffer scratch;
} Layout;

void layout_init(Layout *layout);
void layout_free(Layout *layout);

/* For layout_follow. */
Step *layout_learn(Layout *layout, Step *after, JsonText *json, const char *at);

/* The step with which the text at `at` begins, or NULL. */
static inline Step *layout_follow(Layout *layout, Step *after, JsonText *json, const char *at)
{
    for (size_t i = 0; i < USUAL_STEPS && after->usual[i]; i++)
        if (scan_begins_with(at, (Text){after->usual[i]->text, after->usual[i]->size}))
            return after->usual[i];
    return layout_learn(layout, after, json, at);
}
