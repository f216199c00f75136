#include "parsers/chrome/event.h"

__attribute__((noinline)) static const char *take_odd_time(JsonText *json, const char *at,
                                                           int decimals, Time *time)
{
    JsonValue value = {0};
    at = json_take_any(json, at, &value);
    Decimal number;
    Wide ticks;
    bool is_sound = at && value.form <= JSON_STRING && number_take_decimal(&value.text, &number) &&
                    !value.text.size && decimal_scale(number, decimals, &ticks) &&
                    ticks <= TIME_LIMIT && ticks >= -TIME_LIMIT;
    *time = is_sound ? (Time)ticks : BAD_TIME;
    return at;
}

/* Reads up to 16 digits, and returns how many there were. */
static inline unsigned take_digits(const char *at, uint64_t *value)
{
    unsigned count = scan_digits(at, value);
    return count == 8 ? count + scan_digits(at + 8, value) : count;
}

static inline const char *take_time(JsonText *json, const char *at, int decimals, Time *time)
{
    bool is_quoted = *at == '"';
    uint64_t whole = 0, fraction = 0;
    unsigned digits = take_digits(at + is_quoted, &whole), places = 0;
    const char *end = at + is_quoted + digits;
    if (*end == '.') {
        places = take_digits(end + 1, &fraction);
        end += 1 + places;
    }
    if (RARELY(!digits || !(is_quoted ? *end == '"' : json_ends_number(*end)) ||
               (int)places > decimals ||
               __builtin_mul_overflow(whole, POWER_OF_TEN[decimals], &whole) ||
               whole > TIME_LIMIT - (uint64_t)POWER_OF_TEN[decimals]))
        return take_odd_time(json, at, decimals, time);
    *time = (Time)whole + (Time)fraction * POWER_OF_TEN[decimals - (int)places];
    return end + is_quoted;
}

/* 3 and "3" are one. */
__attribute__((noinline)) static const char *take_odd_owner(JsonText *json, const char *at,
                                                            EventOwner *owner)
{
    at = json_take(json, at, &owner->text);
    if (at && json_whole(owner->text, &owner->number) && owner->number < TIME_LIMIT &&
        owner->number > -TIME_LIMIT)
        owner->text.text.at = NULL;
    return at;
}

static inline const char *take_owner(JsonText *json, const char *at, EventOwner *owner)
{
    bool is_quoted = *at == '"';
    uint64_t number = 0;
    unsigned digits = take_digits(at + is_quoted, &number);
    const char *end = at + is_quoted + digits;
    if (!digits || !(is_quoted ? *end == '"' : json_ends_number(*end)))
        return take_odd_owner(json, at, owner);
    owner->number = (int64_t)number;
    owner->text.text.at = NULL;
    return end + is_quoted;
}

static inline void clear(Event *event, const char *at)
{
    event->at = at;
    for (Member member = MEMBER_PHASE; member < MEMBER_OTHER; member++)
        event->members[member] = (JsonValue){0};
    event->process.text = event->thread.text = (JsonValue){TEXT(""), JSON_STRING};
    event->time = event->duration = NO_TIME;
    event->arguments.count = 0;
}

HOT static const char *parse(Event *event, Layout *layout, JsonText *json, const char *at,
                             int decimals)
{
    clear(event, at);
    for (Step *step = layout->first; at && (step = layout_follow(layout, step, json, at));) {
        at += step->size;
        if (step->member < MEMBER_PROCESS) {
            at = json_take(json, at,
                           step->member ? &event->members[step->member] : PUSH(event->arguments));
        } else if (step->member < MEMBER_TIME) {
            at = take_owner(json, at,
                            step->member == MEMBER_PROCESS ? &event->process : &event->thread);
        } else if (step->member < MEMBER_NONE) {
            at = take_time(json, at, decimals,
                           step->member == MEMBER_TIME ? &event->time : &event->duration);
        } else {
            event->last = step;
            return at;
        }
    }
    return NULL;
}

const char *event_parse(Event *event, Layout *layout, JsonText *json, const char *at, int decimals)
{
    json->odd_word.at = json->control = NULL;
    return parse(event, layout, json, at, decimals);
}
