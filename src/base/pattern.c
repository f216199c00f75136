#include "base/pattern.h"

#include "base/work.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_STEPS = 2000000 };

struct Pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *matches[MOST_JOBS];
    atomic_bool gave_up;
    char source[];
};

static bool has_capital(Text source)
{
    for (size_t i = 0; i < source.size; i++) {
        if (source.at[i] == '\\')
            i++;
        else if (source.at[i] >= 'A' && source.at[i] <= 'Z')
            return true;
    }
    return false;
}

Pattern *pattern_new(Text source, Error *error)
{
    int failure;
    size_t position;
    uint32_t options =
        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (has_capital(source) ? 0 : PCRE2_CASELESS);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source.at, source.size, options, &failure, &position, NULL);
    if (!code) {
        PCRE2_UCHAR reason[200];
        pcre2_get_error_message(failure, reason, sizeof reason);
        error_set(error, ERROR_USAGE, "bad pattern '%.*s': %s", SHOWN(source), (char *)reason);
        error->position = position + 1;
        return NULL;
    }
    Pattern *pattern = memory_zeroed(1, sizeof *pattern + source.size + 1);
    memcpy(pattern->source, source.at, source.size);
    pattern->code = code;
    pattern->limits = pcre2_match_context_create(NULL);
    if (!pattern->limits)
        memory_exhausted();
    pcre2_set_match_limit(pattern->limits, MATCH_STEPS);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    for (size_t i = 0; i < MOST_JOBS; i++)
        pcre2_match_data_free(pattern->matches[i]);
    pcre2_match_context_free(pattern->limits);
    pcre2_code_free(pattern->code);
    free(pattern);
}

bool pattern_match(Pattern *pattern, Text subject, size_t worker)
{
    if (pattern->gave_up)
        return false;
    pcre2_match_data **match = &pattern->matches[worker];
    if (!*match)
        *match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    if (!*match)
        memory_exhausted();
    PCRE2_SPTR bytes = (PCRE2_SPTR)(subject.at ? subject.at : "");
    int result = pcre2_match(pattern->code, bytes, subject.size, 0, 0, *match, pattern->limits);
    /* A long subject can fill the compiled code's small stack. The interpreter uses the heap. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(pattern->code, bytes, subject.size, 0, PCRE2_NO_JIT, *match,
                             pattern->limits);
    if (result == PCRE2_ERROR_NOMEMORY)
        memory_exhausted();
    if (result < PCRE2_ERROR_NOMATCH)
        pattern->gave_up = true;
    return result >= 0;
}

bool pattern_check(const Pattern *pattern, Error *error)
{
    return !pattern || !pattern->gave_up ||
           FAIL(error, ERROR_USAGE,
                "the pattern '%.80s' backtracks too much and was stopped; avoid nested repeats "
                "such as (a+)+",
                pattern->source);
}

int pattern_group_number(const Pattern *pattern, const char *name)
{
    int number = pcre2_substring_number_from_name(pattern->code, (PCRE2_SPTR)name);
    return MAX(number, -1);
}

Text pattern_group(const Pattern *pattern, int number, Text subject, size_t worker)
{
    const size_t *bounds = pcre2_get_ovector_pointer(pattern->matches[worker]);
    if (number < 0 || bounds[2 * (size_t)number] == PCRE2_UNSET)
        return (Text){0};
    bounds += 2 * (size_t)number;
    return (Text){subject.at + bounds[0], bounds[1] - bounds[0]};
}
