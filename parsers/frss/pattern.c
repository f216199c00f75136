#include "parsers/frss/pattern.h"

bool frss_pattern_new(FrssPattern *pattern, const char *source, Error *error)
{
    Error mistake;
    Pattern *compiled = pattern_new(text_of(source), &mistake);
    if (!compiled)
        return FAIL(error, ERROR_USAGE, "--memory-pattern, column %zu: %.900s", mistake.position,
                    mistake.message);
    *pattern = (FrssPattern){compiled,
                             pattern_group_number(compiled, "rank"),
                             pattern_group_number(compiled, "label"),
                             pattern_group_number(compiled, "end"),
                             {[FRSS_RSS] = pattern_group_number(compiled, "rss"),
                              [FRSS_HWM] = pattern_group_number(compiled, "hwm"),
                              [FRSS_DT] = pattern_group_number(compiled, "dt")}};
    return pattern->rank >= 0 || frss_pattern_is_whole(pattern) ||
           FAIL(error, ERROR_USAGE,
                "--memory-pattern needs a group named rank, rss or hwm, as in "
                "'task (?<rank>\\d+) uses (?<rss>\\S+)'; it may also have dt, label and end");
}

bool frss_pattern_is_whole(const FrssPattern *pattern)
{
    return pattern->pattern && (pattern->values[FRSS_RSS] >= 0 || pattern->values[FRSS_HWM] >= 0);
}

static bool take_group(const FrssPattern *pattern, int group, Text line, size_t worker,
                       LinePart *part)
{
    Text text = pattern_group(pattern->pattern, group, line, worker);
    if (text.at)
        *part = line_part(line, text_trim(text));
    return text.at;
}

bool frss_pattern_apply(const FrssPattern *pattern, Text line, size_t worker, FrssLayout *layout)
{
    if (!pattern_match(pattern->pattern, line, worker))
        return false;
    for (FrssKey key = 0; key < COUNT(pattern->values); key++)
        layout->keys |=
            (unsigned)take_group(pattern, pattern->values[key], line, worker, &layout->values[key])
            << key;
    take_group(pattern, pattern->rank, line, worker, &layout->rank);
    if (take_group(pattern, pattern->label, line, worker, &layout->label))
        layout->final = text_starts(line_part_text(line, layout->label), "End");
    if (pattern->end >= 0)
        layout->final = pattern_group(pattern->pattern, pattern->end, line, worker).size;
    return true;
}
