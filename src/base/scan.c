#include "base/scan.h"

#include "base/scan_avx512.h"
#include "base/scan_kernels.h"

struct Scanner {
    void (*lines)(Text text, Ids *ends);
    void (*numbers)(Text text, NumberLines *numbers);
    size_t (*words)(Text line, Text *words);
    void (*starts)(const char *line, const char *text, const uint32_t *ends, size_t count,
                   size_t decimals, LineStart *starts);
    size_t (*count)(Text text);
    const char *(*brackets)(Text text, Nesting *nesting);
};

INLINE void find_lines(Text text, Ids *ends, Matcher *match)
{
    enum { STRIDE = 4096 };
    ends->count = 0;
    for (size_t at = 0; at < text.size;) {
        RESERVE(*ends, STRIDE + 64);
        uint32_t *out = ends->at + ends->count;
        for (size_t stop = MIN(text.size, at + STRIDE); at < stop; at += 64) {
            uint64_t mask = match(text.at + at, '\n', '\n') & scan_valid_bits(text.size - at);
            out = put_positions(out, mask, (uint32_t)at, 4);
        }
        ends->count = (size_t)(out - ends->at);
    }
}

/* Fills `ends` with the position of each colon and newline, and `lines` in full. */
INLINE void find_fields(Text text, NumberLines *numbers, Matcher *match, Lister *list)
{
    uint32_t *const first = numbers->ends.at + 1, *out = first;
    NumberLine *line = numbers->lines.at;
    uint64_t after_delimiter = 1, irregular = 0;
    for (size_t at = 0; at < text.size; at += 64) {
        uint64_t valid = scan_valid_bits(text.size - at);
        uint64_t newlines = match(text.at + at, '\n', '\n') & valid;
        uint64_t delimiters = (match(text.at + at, ':', ':') & valid) | newlines;
        uint64_t odd = ~(match(text.at + at, '0', ':') | newlines) & valid;
        odd |= delimiters & (delimiters << 1 | after_delimiter);
        after_delimiter = delimiters >> 63;
        for (; newlines; newlines &= newlines - 1) {
            uint64_t through = newlines ^ (newlines - 1);
            *line++ =
                (NumberLine){(uint32_t)(out - first + __builtin_popcountll(delimiters & through)),
                             (uint32_t)at + (uint32_t)__builtin_ctzll(newlines),
                             (irregular | (odd & through)) != 0};
            odd &= ~through;
            irregular = 0;
        }
        irregular |= odd;
        out = list(out, delimiters, (uint32_t)at);
    }
    numbers->values.count = (size_t)(out - first);
    numbers->lines.count = (size_t)(line - numbers->lines.at);
}

static void convert_long_fields(Text text, NumberLines *numbers)
{
    const uint32_t *ends = numbers->ends.at;
    NumberLine *line = numbers->lines.at;
    for (size_t i = 0; i < numbers->values.count; i++) {
        Text field = {text.at + (uint32_t)(ends[i] + 1), ends[i + 1] - ends[i] - 1};
        if (field.size <= 16 || number_unsigned(field, &numbers->values.at[i]))
            continue;
        while (line->fields_end <= i)
            line++;
        line->irregular = true;
    }
}

INLINE void find_numbers(Text text, NumberLines *numbers, Matcher *match, Lister *list,
                         Converter *convert)
{
    numbers->values.count = numbers->lines.count = 0;
    RESERVE(numbers->ends, text.size + 80);
    RESERVE(numbers->lines, text.size);
    find_fields(text, numbers, match, list);
    size_t count = numbers->values.count;
    numbers->values.count = 0;
    RESERVE(numbers->values, count);
    numbers->values.count = count;
    numbers->ends.at[0] = UINT32_MAX;
    if (convert(text.at, numbers->ends.at + 1, count, numbers->values.at))
        convert_long_fields(text, numbers);
}

INLINE size_t find_words(Text line, Text *words, Matcher *match)
{
    if (line.size >= (size_t)SCAN_MOST_WORDS * 2)
        return 0;
    size_t started = 0, ended = 0;
    uint64_t carry = 0;
    for (size_t at = 0; at <= line.size; at += 64) {
        const char *bytes = line.at + at;
        uint64_t valid = scan_valid_bits(line.size - at);
        if (match(bytes, '"', '#') & valid)
            return 0;
        uint64_t inside = ~(match(bytes, ' ', ' ') | match(bytes, '\t', '\r')) & valid;
        uint64_t previous = inside << 1 | carry;
        carry = inside >> 63;
        uint64_t starts = inside & ~previous, ends = previous & ~inside;
        for (; starts; starts &= starts - 1)
            words[started++].at = bytes + __builtin_ctzll(starts);
        for (; ends && ended < started; ends &= ends - 1, ended++)
            words[ended].size = (size_t)(bytes + __builtin_ctzll(ends) - words[ended].at);
    }
    return ended;
}

INLINE void find_starts(const char *line, const char *text, const uint32_t *ends, size_t count,
                        size_t decimals, LineStart *starts, Matcher *match, DecimalReader *read)
{
    const size_t longest_whole = MIN(18 - decimals, 8);
    for (size_t i = 0; i < count; line = text + ends[i++] + 1) {
        /* The first three bytes that are no digits. The newline is one, so none is in the next
         * line. */
        uint64_t others = ~(uint64_t)(uint32_t)match(line, '0', '9'), later = others & (others - 1);
        size_t gap = (size_t)__builtin_ctzll(others), point = (size_t)__builtin_ctzll(later);
        size_t end = (size_t)__builtin_ctzll(later & (later - 1)), whole = point - gap - 1;
        starts[i] = (LineStart){.word_end = (uint32_t)gap};
        if (RARELY(whole - 1 >= longest_whole) || RARELY(end - point - 1 != decimals) ||
            RARELY(end >= SCAN_LONGEST_START) || RARELY(line[point] != '.') ||
            (RARELY(line[gap] != ' ') && line[gap] != '\t'))
            continue;
        starts[i].digits = (int64_t)read(line + point, whole, line + end, decimals);
        starts[i].decimal_end = (uint32_t)end;
    }
}

INLINE size_t count_lines(Text text, Matcher *match)
{
    size_t count = 0, at = 0;
    for (; at + 64 <= text.size; at += 64)
        count += (size_t)__builtin_popcountll(match(text.at + at, '\n', '\n'));
    return count + (size_t)__builtin_popcountll(match(text.at + at, '\n', '\n') &
                                                scan_valid_bits(text.size - at));
}

/* The bytes that follow a backslash, of the first `size`. */
INLINE uint64_t find_escaped(uint64_t backslashes, size_t size, Nesting *nesting)
{
    uint64_t escaped = nesting->is_escaped;
    nesting->is_escaped = false;
    for (; backslashes; backslashes &= backslashes - 1) {
        uint64_t escape = backslashes & -backslashes & ~escaped;
        escaped |= escape << 1;
        nesting->is_escaped = escape >> (size - 1);
    }
    return escaped;
}

/* The bytes from each opening quote up to its closing one. */
INLINE uint64_t find_quoted(uint64_t quotes, Nesting *nesting)
{
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    quotes ^= -(uint64_t)nesting->in_string;
    nesting->in_string = quotes >> 63;
    return quotes;
}

/* Returns whether the pass ends at this bracket. */
INLINE bool take_bracket(char bracket, Nesting *nesting)
{
    bool opens = bracket & 2, is_brace = bracket & 32;
    nesting->is_mismatched = !opens & (is_brace != (nesting->objects & 1));
    nesting->objects = opens ? nesting->objects << 1 | is_brace : nesting->objects >> 1;
    nesting->depth += opens ? 1 : -1U;
    nesting->is_too_deep = nesting->depth > SCAN_DEEPEST;
    return !nesting->depth | nesting->is_mismatched | nesting->is_too_deep;
}

INLINE const char *find_brackets(Text text, Nesting *kept, Matcher *match)
{
    Nesting nesting = *kept;
    const char *end = NULL;
    for (size_t at = 0; at < text.size && !end; at += 64) {
        const char *bytes = text.at + at;
        uint64_t valid = scan_valid_bits(text.size - at),
                 backslashes = match(bytes, '\\', '\\') & valid;
        uint64_t escaped = find_escaped(backslashes, MIN(text.size - at, 64), &nesting);
        uint64_t brackets = match(bytes, '[', '[') | match(bytes, ']', ']') |
                            match(bytes, '{', '{') | match(bytes, '}', '}');
        brackets &= valid & ~find_quoted(match(bytes, '"', '"') & valid & ~escaped, &nesting);
        for (; brackets && !end; brackets &= brackets - 1)
            if (take_bracket(bytes[__builtin_ctzll(brackets)], &nesting))
                end = bytes + __builtin_ctzll(brackets) + 1;
    }
    *kept = nesting;
    return end;
}

#define DEFINE_SCANNER(name, attributes, match, list, convert, read) \
    attributes static void name##_lines(Text text, Ids *ends) \
    { \
        find_lines(text, ends, match); \
    } \
    attributes static void name##_numbers(Text text, NumberLines *numbers) \
    { \
        find_numbers(text, numbers, match, list, convert); \
    } \
    attributes static size_t name##_words(Text line, Text *words) \
    { \
        return find_words(line, words, match); \
    } \
    attributes static void name##_starts(const char *line, const char *text, const uint32_t *ends, \
                                         size_t count, size_t decimals, LineStart *starts) \
    { \
        find_starts(line, text, ends, count, decimals, starts, match, read); \
    } \
    attributes static size_t name##_count(Text text) \
    { \
        return count_lines(text, match); \
    } \
    attributes static const char *name##_brackets(Text text, Nesting *nesting) \
    { \
        return find_brackets(text, nesting, match); \
    } \
    static const Scanner name = {name##_lines,  name##_numbers, name##_words, \
                                 name##_starts, name##_count,   name##_brackets}

DEFINE_SCANNER(PORTABLE, , match_portable, list_portable, convert_portable, decimal_portable);
DEFINE_SCANNER(BASELINE, , match_baseline, list_portable, convert_portable, decimal_portable);
#ifdef AVX2
DEFINE_SCANNER(WIDE, AVX2, match_avx2, list_avx2, convert_avx2, decimal_avx2);
#endif

#ifdef SCAN_AVX512
static void widest_numbers(Text text, NumberLines *numbers)
{
    if (!avx512_regular_numbers(text, numbers))
        WIDE_numbers(text, numbers);
}

static const Scanner WIDEST = {avx512_lines,  widest_numbers, WIDE_words,
                               avx512_starts, WIDE_count,     WIDE_brackets};
#endif

Scanners scan_all(void)
{
    Scanners all = {{&PORTABLE, &BASELINE}, 2};
#ifdef AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        all.at[all.count++] = &WIDE;
#endif
#ifdef SCAN_AVX512
    if (avx512_is_there())
        all.at[all.count++] = &WIDEST;
#endif
    return all;
}

const Scanner *scan_best(void)
{
    Scanners all = scan_all();
    return LAST(all);
}

void scan_lines(const Scanner *scanner, Text text, Ids *ends)
{
    scanner->lines(text, ends);
}

void scan_numbers(const Scanner *scanner, Text text, NumberLines *numbers)
{
    scanner->numbers(text, numbers);
}

size_t scan_words(const Scanner *scanner, Text line, Text words[SCAN_MOST_WORDS])
{
    return scanner->words(line, words);
}

void scan_line_starts(const Scanner *scanner, const char *text, size_t start, const uint32_t *ends,
                      size_t count, int decimals, LineStart *starts)
{
    if (decimals <= 16)
        scanner->starts(text + start, text, ends, count, (size_t)decimals, starts);
    else
        memset(starts, 0, count * sizeof *starts);
}

size_t scan_count_lines(const Scanner *scanner, Text text)
{
    return scanner->count(text);
}

const char *scan_brackets(const Scanner *scanner, Text text, Nesting *nesting)
{
    return scanner->brackets(text, nesting);
}

void scan_numbers_free(NumberLines *numbers)
{
    free(numbers->values.at);
    free(numbers->lines.at);
    free(numbers->ends.at);
}
