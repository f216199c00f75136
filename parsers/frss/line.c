#include "parsers/frss/line.h"

#include "base/units.h"

static const char *const KEY_NAMES[FRSS_KEYS] = {"RSS", "HWM", "dt", "RAM", "GPU"};
static const char *const RANK_WORDS[] = {"rank", "mpi_rank", "task", "process", "proc", "pe"};

/* The first of each is that of a bare number. As in /proc, kB is 1024 bytes. */
typedef struct {
    const char *name;
    int64_t factor;
} Suffix;

static const Suffix SIZES[] = {{"", 1L << 10},
                               {"M", 1L << 20},
                               {"K", 1L << 10},
                               {"G", 1L << 30},
                               {"T", 1L << 40},
                               {"k", 1L << 10},
                               {"kB", 1L << 10},
                               {"KB", 1L << 10},
                               {"MB", 1L << 20},
                               {"GB", 1L << 30},
                               {"TB", 1L << 40},
                               {"KiB", 1L << 10},
                               {"MiB", 1L << 20},
                               {"GiB", 1L << 30},
                               {"TiB", 1L << 40},
                               {"B", 1},
                               {NULL}};
static const Suffix TIMES[] = {{"", 1000},           {"s", 1000000000},    {"ms", 1000000},
                               {"us", 1000},         {"µs", 1000},         {"ns", 1},
                               {"min", 60000000000}, {"h", 3600000000000}, {NULL}};

enum { GAP = 1, SEPARATOR = 2, ASSIGNS = 4, BRACKET = 8 };

static const uint8_t CLASSES[256] = {
    [' '] = GAP,       ['\t'] = GAP,    ['\r'] = GAP,    ['|'] = SEPARATOR, [';'] = SEPARATOR,
    [','] = SEPARATOR, [':'] = ASSIGNS, ['='] = ASSIGNS, ['['] = BRACKET};

typedef struct {
    const char *at, *end;
    FrssLine *line;
    unsigned seen;   /* keys */
    int64_t integer; /* the last lone one before them */
} Cursor;

const char *frss_key_name(FrssKey key)
{
    return KEY_NAMES[key];
}

void frss_clear(FrssLine *line)
{
    line->rank = -1;
    memset(line->values, 0xff, sizeof line->values);
    line->label = TEXT("");
    line->final = line->repeats = false;
    line->flawed = FRSS_KEYS;
    line->extra_count = 0;
}

static inline int64_t take_digits(Text *text)
{
    int64_t value = 0;
    size_t size = 0;
    for (; size < MIN(text->size, 18) && is_digit(text->at[size]); size++)
        value = value * 10 + (text->at[size] - '0');
    *text = text_after(*text, size);
    return size ? value : -1;
}

int64_t frss_rank(Text text)
{
    int64_t rank = take_digits(&text);
    return text.size || rank > INT32_MAX ? -1 : rank;
}

static inline int64_t factor_of(const Suffix *suffix, Text name)
{
    for (; suffix->name; suffix++) {
        size_t same = 0;
        while (same < name.size && suffix->name[same] && suffix->name[same] == name.at[same])
            same++;
        if (same == name.size && !suffix->name[same])
            break;
    }
    return suffix->factor;
}

static int64_t fractional_value(Text text, const Suffix *suffixes)
{
    Decimal value;
    Wide scaled;
    if (!number_take_decimal(&text, &value) || value.digits < 0 || value.digits > TIME_LIMIT)
        return -1;
    int64_t factor = factor_of(suffixes, text_trim(text));
    value.digits *= factor;
    return factor && decimal_scale(value, 0, &scaled) && scaled <= TIME_LIMIT ? (int64_t)scaled
                                                                              : -1;
}

void frss_set_value(FrssLine *line, FrssKey key, Text value)
{
    const Suffix *suffixes = key == FRSS_DT ? TIMES : SIZES;
    Text unit = value;
    int64_t whole = take_digits(&unit), factor = factor_of(suffixes, unit);
    Wide product = (Wide)whole * factor;
    line->values[key] = whole >= 0 && factor && product <= TIME_LIMIT
                            ? (int64_t)product
                            : fractional_value(value, suffixes);
    if (line->values[key] < 0 && line->flawed == FRSS_KEYS) {
        line->flawed = key;
        line->flaw = value;
    }
}

static inline void skip(Cursor *cursor, unsigned classes)
{
    const char *at = cursor->at;
    while (at < cursor->end && CLASSES[(uint8_t)*at] & classes)
        at++;
    cursor->at = at;
}

static inline Text take_until(Cursor *cursor, unsigned classes)
{
    const char *from = cursor->at, *at = from;
    while (at < cursor->end && !(CLASSES[(uint8_t)*at] & classes))
        at++;
    cursor->at = at;
    return text_between(from, at);
}

static inline bool is_next(const Cursor *cursor, unsigned classes)
{
    return cursor->at < cursor->end && CLASSES[(uint8_t)*cursor->at] & classes;
}

/* Takes nothing if the next word is a key. A comma between digits is part of the value, so that
 * 1,5G is refused and not read as 1. */
static inline Text take_value(Cursor *cursor)
{
    skip(cursor, GAP);
    Cursor before = *cursor;
    Text value = take_until(cursor, GAP | SEPARATOR | BRACKET | ASSIGNS);
    if (RARELY(is_next(cursor, ASSIGNS) && (!value.size || is_letter(value.at[0])))) {
        *cursor = before;
        return (Text){cursor->at, 0};
    }
    if (RARELY(cursor->end - cursor->at > 1 && (*cursor->at == ',' || *cursor->at == ':') &&
               is_digit(cursor->at[1])))
        value.size += take_until(cursor, GAP).size;
    return value;
}

/* The unit may stand apart, as in "3100 kB". */
static Text take_quantity(Cursor *cursor)
{
    Text value = take_value(cursor);
    if (!value.size || !is_digit(value.at[value.size - 1]))
        return value;
    Cursor ahead = *cursor;
    Text unit = take_value(&ahead);
    if (!unit.size || !(factor_of(SIZES, unit) || factor_of(TIMES, unit)))
        return value;
    *cursor = ahead;
    return text_between(value.at, text_end(unit));
}

static inline bool is_spelled(Text word, const char *name)
{
    if (word.size != strlen(name))
        return false;
    for (size_t i = 0; i < word.size; i++)
        if ((word.at[i] | 32) != (name[i] | 32))
            return false;
    return true;
}

static inline FrssKey key_of(Text word)
{
    text_take(&word, "Vm");
#pragma GCC unroll 8
    for (FrssKey key = 0; key < FRSS_KEYS; key++)
        if (is_spelled(word, KEY_NAMES[key]))
            return key;
    return FRSS_KEYS;
}

/* Reads "Rank: 3", "rank 3/16" and the like. */
static inline bool take_rank(Cursor *cursor, Text word)
{
    bool named = false;
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT(RANK_WORDS); i++)
        named |= is_spelled(word, RANK_WORDS[i]) && (!i || cursor->line->rank < 0);
    if (!named)
        return false;
    Cursor ahead = *cursor;
    skip(&ahead, GAP | ASSIGNS);
    Text rest = text_between(ahead.at, ahead.end);
    text_take(&rest, "#");
    int64_t rank = take_digits(&rest);
    if (rank < 0 || rank > INT32_MAX || (rest.size && is_word(rest.at[0])))
        return false;
    cursor->line->repeats |= cursor->seen && cursor->line->rank >= 0;
    cursor->line->rank = cursor->seen && cursor->line->rank >= 0 ? cursor->line->rank : rank;
    cursor->at = rest.at;
    return true;
}

/* The label is the first word, unless a later one is known to be a label. */
static inline void offer_label(FrssLine *line, Text word)
{
    if (!line->label.size || text_is(word, "End") || text_starts(word, "MPI_Pcontrol"))
        line->label = word;
}

static inline void read_pair(Cursor *cursor, Text word)
{
    FrssLine *line = cursor->line;
    FrssKey key = key_of(word);
    cursor->at++;
    Text value = take_quantity(cursor);
    if (key != FRSS_KEYS && cursor->seen >> key & 1)
        line->repeats = true;
    else if (key != FRSS_KEYS)
        frss_set_value(line, key, value);
    if (key > FRSS_DT && !value.size)
        offer_label(line, word);
    else if (key > FRSS_DT && line->extra_count < FRSS_MOST_EXTRAS)
        line->extras[line->extra_count++] = (__typeof__(*line->extras)){word, value};
    cursor->seen |= key == FRSS_KEYS ? 0 : 1U << key;
}

static inline void read_word(Cursor *cursor)
{
    if (!is_letter(*cursor->at)) {
        Text word = take_until(cursor, GAP | SEPARATOR | BRACKET);
        word.size -=
            word.size > 1 && (word.at[word.size - 1] == ']' || word.at[word.size - 1] == ':');
        int64_t integer = cursor->seen || cursor->line->rank >= 0 ? -1 : frss_rank(word);
        cursor->integer = integer < 0 ? cursor->integer : integer;
        return;
    }
    Text word = take_until(cursor, GAP | SEPARATOR | BRACKET | ASSIGNS);
    if (take_rank(cursor, word))
        return;
    if (is_next(cursor, ASSIGNS))
        read_pair(cursor, word);
    else if (!cursor->seen)
        offer_label(cursor->line, word);
}

HOT Text frss_split(Text text, FrssLine *line)
{
    frss_clear(line);
    Cursor cursor = {text.at, text_end(text), line, 0, -1};
    Text next = {0};
    while (skip(&cursor, GAP | SEPARATOR), cursor.at < cursor.end && !next.at) {
        Text rest = text_between(cursor.at, cursor.end);
        if (!is_next(&cursor, BRACKET))
            read_word(&cursor);
        else if (text_take(&rest, FRSS_MARK))
            next = rest;
        else
            cursor.at++;
    }
    line->rank = line->rank >= 0 ? line->rank : cursor.integer;
    line->final = text_is(line->label, "End") ||
                  (text_starts(line->label, "End") && !(cursor.seen & 1U << FRSS_RSS));
    return next;
}

int64_t frss_launcher_rank(Text prefix)
{
    prefix = text_trim(prefix);
    if (!text_take(&prefix, "[")) {
        int64_t rank = take_digits(&prefix);
        bool labelled = text_take(&prefix, ":") && !(prefix.size && is_digit(prefix.at[0]));
        return labelled && rank <= INT32_MAX ? rank : -1;
    }
    Text inside = text_cut(&prefix, ']');
    text_skip_past(&inside, ",");
    return frss_rank(text_trim(inside));
}
