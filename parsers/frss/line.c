#include "parsers/frss/line.h"

static const char *const RANK_WORDS[] = {"rank", "mpi_rank", "task", "process", "proc", "pe"};

enum { GAP = 1, SEPARATOR = 2, ASSIGNS = 4, BRACKET = 8, ENDS_WORD = GAP | SEPARATOR | BRACKET };

static const uint8_t CLASSES[256] = {
    [' '] = GAP,       ['\t'] = GAP,    ['\r'] = GAP,    ['|'] = SEPARATOR, [';'] = SEPARATOR,
    [','] = SEPARATOR, [':'] = ASSIGNS, ['='] = ASSIGNS, ['['] = BRACKET};

typedef struct {
    Text line, rest;
    FrssLayout *layout;
    LinePart before, after; /* the last lone integer before the first key, and the first after it */
} Cursor;

static bool is_next(Text text, unsigned classes)
{
    return text.size && CLASSES[(uint8_t)text.at[0]] & classes;
}

static void skip(Text *text, unsigned classes)
{
    while (is_next(*text, classes))
        *text = text_after(*text, 1);
}

static Text take_until(Text *text, unsigned classes)
{
    const char *from = text->at;
    while (text->size && !is_next(*text, classes))
        *text = text_after(*text, 1);
    return text_between(from, text->at);
}

static Text take_digits(Text *text)
{
    const char *from = text->at;
    while (text->size && is_digit(text->at[0]))
        *text = text_after(*text, 1);
    return text_between(from, text->at);
}

/* Takes nothing if the next word is a key. A comma between digits is part of the value, so that
 * 1,5G is refused and not read as 1. */
static Text take_value(Text *text)
{
    skip(text, GAP);
    Text rest = *text, value = take_until(&rest, ENDS_WORD | ASSIGNS);
    if (is_next(rest, ASSIGNS) && (!value.size || is_letter(value.at[0])))
        return (Text){text->at, 0};
    if (rest.size > 1 && (rest.at[0] == ',' || rest.at[0] == ':') && is_digit(rest.at[1]))
        value.size += take_until(&rest, GAP).size;
    *text = rest;
    return value;
}

/* The unit may stand apart, as in "3100 kB". */
static Text take_quantity(Text *text)
{
    Text value = take_value(text), rest = *text, unit = take_value(&rest);
    if (!value.size || !is_digit(value.at[value.size - 1]) || !frss_is_unit(unit))
        return value;
    *text = rest;
    return text_between(value.at, text_end(unit));
}

static FrssKey key_of(Text word)
{
    FrssKey key = 0;
    text_take(&word, "Vm");
    while (key < FRSS_KEYS && !text_is_folded(word, frss_key_name(key)))
        key++;
    return key;
}

/* Reads "Rank: 3", "rank 3/16" and the like. The word "rank" overrules the others. */
static bool take_rank(Cursor *cursor, Text word)
{
    FrssLayout *layout = cursor->layout;
    bool named = false;
    for (size_t i = 0; i < (layout->rank.size ? 1 : COUNT(RANK_WORDS)); i++)
        named |= text_is_folded(word, RANK_WORDS[i]);
    Text rest = cursor->rest;
    skip(&rest, GAP | ASSIGNS);
    text_take(&rest, "#");
    Text rank = take_digits(&rest);
    if (!named || !rank.size || (rest.size && is_word(rest.at[0])))
        return false;
    if (layout->keys && layout->rank.size)
        layout->repeats = true;
    else
        layout->rank = line_part(cursor->line, rank);
    cursor->rest = rest;
    return true;
}

/* The label is the first word, unless a later one is known to be a label. */
static void offer_label(const Cursor *cursor, Text word)
{
    FrssLayout *layout = cursor->layout;
    if (!layout->keys &&
        (!layout->label.size || text_is(word, "End") || text_starts(word, "MPI_Pcontrol")))
        layout->label = line_part(cursor->line, word);
}

static void read_pair(Cursor *cursor, Text word)
{
    FrssLayout *layout = cursor->layout;
    FrssKey key = key_of(word);
    cursor->rest = text_after(cursor->rest, 1);
    LinePart value = line_part(cursor->line, take_quantity(&cursor->rest));
    if (key < FRSS_KEYS && layout->keys >> key & 1) {
        layout->repeats = true;
    } else if (key < FRSS_KEYS) {
        layout->values[key] = value;
        layout->keys |= 1U << key;
    }
    if (key > FRSS_DT && value.size && layout->extra_count < FRSS_MOST_EXTRAS) {
        layout->extras[layout->extra_count].key = line_part(cursor->line, word);
        layout->extras[layout->extra_count++].value = value;
    }
}

/* Such as "3", "3:" or the "3]" of "[3]". */
static void read_integer(Cursor *cursor)
{
    Text rest = take_until(&cursor->rest, ENDS_WORD), digits = take_digits(&rest);
    if (!digits.size || (rest.size && !text_is(rest, "]") && !text_is(rest, ":")))
        return;
    if (!cursor->layout->keys)
        cursor->before = line_part(cursor->line, digits);
    else if (!cursor->after.size)
        cursor->after = line_part(cursor->line, digits);
}

static void read_word(Cursor *cursor)
{
    Text word = take_until(&cursor->rest, ENDS_WORD | ASSIGNS);
    if (take_rank(cursor, word))
        return;
    Text ahead = text_after(cursor->rest, 1), value = take_value(&ahead);
    /* In "step: rank 3" and "End: RSS: 3M", the first word is a label in spite of its colon. */
    bool labels =
        key_of(word) == FRSS_KEYS && (!value.size || text_is_folded(value, "rank") ||
                                      text_is(word, "End") || text_starts(word, "MPI_Pcontrol"));
    if (is_next(cursor->rest, ASSIGNS) && !labels)
        read_pair(cursor, word);
    else
        offer_label(cursor, word);
}

/* check_test_output.py takes the ninth of the words between single blanks as the rank. */
static bool is_token_8(Text line, size_t mark_end, LinePart part)
{
    size_t blanks = 0;
    for (size_t at = mark_end; at < part.from; at++)
        blanks += line.at[at] == ' ';
    return part.size && blanks == 8;
}

void frss_split(Text line, size_t from, FrssLayout *layout)
{
    *layout = (FrssLayout){0};
    Cursor cursor = {line, text_after(line, from), layout};
    while (skip(&cursor.rest, GAP | SEPARATOR | ASSIGNS), cursor.rest.size && !layout->next) {
        if (text_take(&cursor.rest, FRSS_MARK))
            layout->next = line_part(line, cursor.rest).from;
        else if (!text_take(&cursor.rest, "["))
            (is_letter(cursor.rest.at[0]) ? read_word : read_integer)(&cursor);
    }
    if (!layout->rank.size)
        layout->rank = cursor.before.size || !is_token_8(line, from, cursor.after) ? cursor.before
                                                                                   : cursor.after;
    Text label = line_part_text(line, layout->label);
    layout->final =
        text_is(label, "End") || (text_starts(label, "End") && !(layout->keys >> FRSS_RSS & 1));
}

LinePart frss_launcher_rank(Text line)
{
    Text rest = line;
    skip(&rest, GAP);
    bool bracketed = text_take(&rest, "[");
    Text rank = take_digits(&rest);
    if (bracketed && text_take(&rest, ","))
        rank = take_digits(&rest);
    bool labelled =
        text_take(&rest, bracketed ? "]" : ":") && (bracketed || !take_digits(&rest).size);
    return labelled ? line_part(line, rank) : (LinePart){0};
}
