/* One event of the file, as it is spelled. */
#pragma once

#include "base/units.h"
#include "parsers/chrome/layout.h"

/* A pid or a tid. */
typedef struct {
    int64_t number;
    JsonValue text; /* if it is no number */
} EventOwner;

#define NO_TIME INT64_MIN
#define BAD_TIME (INT64_MIN + 1)

typedef struct {
    const char *at;
    JsonValue members[MEMBER_PROCESS]; /* by Member, but for arguments */
    EventOwner process, thread;
    Time time, duration; /* in ticks, or one of the two above */
    Step *last;
    ARRAY(JsonValue) arguments;
} Event;

/* `decimals` are those of a microsecond in a tick. Returns the position after the event, or NULL.
 */
const char *event_parse(Event *event, Layout *layout, JsonText *json, const char *at, int decimals);

/* 0 unless it is one letter. */
static inline char event_phase(const Event *event)
{
    Text phase = event->members[MEMBER_PHASE].text;
    return (char)(phase.size == 1 ? phase.at[0] : 0);
}
