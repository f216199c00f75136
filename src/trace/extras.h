/* The fields of a record that its format does not define. They are stored as a list of field
 * names and one text for each, and then perhaps the same again for the record that closed it. */
#pragma once

#include "base/varint.h"
#include "trace/trace.h"

/* A text that repeats may be stored as a name. That takes the place of its size, from this on. */
enum { EXTRAS_NAMED = 1 << 27 };

typedef struct {
    const Trace *trace;
    const char *at, *end;
    List fields;
    Name name;
    Text value;
} Extras;

static inline Extras extras_of(const Trace *trace, Text bytes)
{
    return (Extras){.trace = trace, .at = bytes.at, .end = text_end(bytes)};
}

/* Sets `name` and `value` to the next field. */
static inline bool extras_next(Extras *extras)
{
    if (extras->at >= extras->end)
        return false;
    if (!extras->fields.count)
        extras->fields = extras->trace->lists.at[varint_take(&extras->at)];
    extras->fields.count--;
    extras->name = *extras->fields.at++;
    size_t size = varint_take(&extras->at);
    bool is_named = size >= EXTRAS_NAMED;
    extras->value = is_named ? trace_text(extras->trace, (Name)(size - EXTRAS_NAMED))
                             : (Text){extras->at, size};
    extras->at += is_named ? 0 : size;
    return true;
}

/* Splits the bytes of a message, or of an event whose value is text. */
static inline Text extras_take_text(Text *bytes)
{
    if (!bytes->size)
        return TEXT("");
    const char *at = bytes->at;
    Text text = varint_take_text(&at);
    *bytes = text_between(at, text_end(*bytes));
    return text;
}
