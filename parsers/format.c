#include "parsers/format.h"

const Format *format_named(const Format *const *formats, const char *name)
{
    while (*formats && strcmp((*formats)->name, name) != 0)
        formats++;
    return *formats;
}

const Format *format_recognise(const Format *const *formats, Text head)
{
    for (Evidence evidence = 0; evidence < EVIDENCE_KINDS; evidence++)
        for (const Format *const *format = formats; *format; format++)
            if ((*format)->evidence == evidence && (*format)->probe && (*format)->probe(head))
                return *format;
    return NULL;
}

/* Appends the like of "not a Paraver or Paje trace", unless there is no format of the kind. */
static bool deny_kind(const Format *const *formats, bool logs, const char *denial, Buffer *text)
{
    ARRAY(const char *) titles = {0};
    for (; *formats; formats++)
        if ((*formats)->is_log == logs &&
            (!titles.count || strcmp(LAST(titles), (*formats)->title) != 0))
            *PUSH(titles) = (*formats)->title;
    if (!titles.count)
        return false;
    const char *first = titles.at[0];
    bool is_spelled_out = first[1] >= 'A' && first[1] <= 'Z';
    buffer_format(text, "%s %s %s", denial,
                  strchr(is_spelled_out ? "AEFHILMNORSX" : "AEIOU", first[0]) ? "an" : "a", first);
    for (size_t i = 1; i < titles.count; i++)
        buffer_format(text, "%s%s", i + 1 < titles.count ? ", " : " or ", titles.at[i]);
    buffer_string(text, logs ? " log" : " trace");
    free((void *)titles.at);
    return true;
}

void format_deny_all(const Format *const *formats, Buffer *text)
{
    bool has_traces = deny_kind(formats, false, "not", text);
    deny_kind(formats, true, has_traces ? ", nor" : "not", text);
}
