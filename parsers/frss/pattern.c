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

bool frss_pattern_apply(const FrssPattern *pattern, Text text, size_t worker, FrssLine *line)
{
    if (!pattern_match(pattern->pattern, text, worker))
        return false;
    for (FrssKey key = 0; key < COUNT(pattern->values); key++) {
        Text value = pattern_group(pattern->pattern, pattern->values[key], text, worker);
        if (value.at)
            frss_set_value(line, key, text_trim(value));
    }
    Text rank = pattern_group(pattern->pattern, pattern->rank, text, worker),
         label = pattern_group(pattern->pattern, pattern->label, text, worker);
    if (pattern->rank >= 0)
        line->rank = rank.at ? frss_rank(text_trim(rank)) : -1;
    if (label.at) {
        line->label = text_trim(label);
        line->final = text_starts(line->label, "End");
    }
    if (pattern->end >= 0)
        line->final = pattern_group(pattern->pattern, pattern->end, text, worker).size;
    return true;
}
