#include "parsers/frss/readings.h"

#include "parsers/plain.h"

/* Returns whether it is sound. */
static bool read_value(Batch *batch, FrssKey key, Text text, int64_t *value)
{
    *value = frss_value(key, text);
    if (RARELY(!text.size))
        batch_problem(batch, PROBLEM_SHORT, "%s has no value; the rest of the line is kept",
                      frss_key_name(key));
    else if (RARELY(*value < 0))
        batch_problem(batch, PROBLEM_MALFORMED, "%s is '%.*s', which is not a %s; it is left out",
                      frss_key_name(key), SHOWN(text),
                      key == FRSS_DT ? "time such as 500us or 1.2s" : "size such as 3100K or 1.5G");
    return *value >= 0;
}

static void read_names(Readings *readings, Text line, const FrssShape *shape, Reading *reading)
{
    LocalNames *names = &readings->names;
    Text label = span_text(line, shape->label);
    if (!readings->label || !text_equal(label, names->names.list.at[readings->label].text))
        readings->label = local_name(names, label);
    reading->label = readings->label;
    reading->extra_count = shape->extra_count;
    for (size_t i = 0; i < shape->extra_count; i++)
        *PUSH(readings->extras) = (Extra){local_name(names, span_text(line, shape->extras[i].key)),
                                          span_text(line, shape->extras[i].value)};
}

/* `rank` stands in if the line names none. */
static void add_reading(Readings *readings, Batch *batch, Text line, const FrssShape *shape,
                        int64_t rank)
{
    RESERVE(readings->list, 1);
    Reading *reading = &readings->list.at[readings->list.count];
    *reading = (Reading){{-1, -1, -1}, .line = batch->line, .final = shape->final};
    for (FrssKey key = 0; shape->keys >> key; key++) {
        if (!(shape->keys >> key & 1))
            continue;
        Text text = span_text(line, shape->values[key]);
        if (key <= FRSS_DT)
            reading->reported |= !read_value(batch, key, text, &reading->values[key]);
        else
            readings->peaks[key] = MAX(readings->peaks[key], frss_value(key, text));
    }
    if (RARELY(shape->repeats))
        batch_problem(batch, PROBLEM_TORN, "a key is there twice; its first value is kept");
    if (reading->values[FRSS_RSS] < 0 && reading->values[FRSS_HWM] < 0)
        return;
    reading->rank = (int32_t)(shape->rank.size ? frss_rank(span_text(line, shape->rank)) : rank);
    if (RARELY(reading->rank < 0)) {
        batch_problem(
            batch, PROBLEM_MALFORMED,
            "no rank is in this line, so it is skipped; say where it is with --memory-pattern");
        return;
    }
    read_names(readings, line, shape, reading);
    readings->list.count++;
}

/* Without a group for the rank, or a launcher's label, the program is taken to be one process. */
static void read_by_pattern(Readings *readings, const FrssPattern *pattern, Batch *batch, Text line)
{
    FrssShape shape = {.rank = frss_launcher_rank(line)};
    if (frss_pattern_apply(pattern, line, batch->worker, &shape))
        add_reading(readings, batch, line, &shape, pattern->rank < 0 ? 0 : -1);
}

/* A size that lost its unit to the cut would be read as a thousandth of itself. */
static Text without_cut_size(Text line)
{
    Text rest = line;
    while (rest.size && (is_digit(rest.at[rest.size - 1]) || rest.at[rest.size - 1] == '.'))
        rest.size--;
    Text key = text_trim_end(rest);
    return text_ends(key, "RSS:") || text_ends(key, "HWM:") ? rest : line;
}

static void read_by_keywords(Readings *readings, const FrssPattern *pattern, Batch *batch,
                             Text line)
{
    line =
        batch->block.cut && batch->line == batch->line_ends.count ? without_cut_size(line) : line;
    Text rest = line;
    if (!text_take(&rest, FRSS_MARK) && !text_skip_past(&rest, FRSS_MARK))
        return;
    const FrssShape *shape = shapes_find(&readings->shapes, line, line.size - rest.size);
    FrssShape own;
    if (pattern->pattern) {
        own = *shape;
        own.rank = (Span){0};
        frss_pattern_apply(pattern, line, batch->worker, &own);
        shape = &own;
    }
    add_reading(readings, batch, line, shape, -1);
    for (; RARELY(shape->next); shape = &own) {
        batch_problem(batch, PROBLEM_TORN,
                      "two lines are spliced; both are read as far as they go");
        frss_split(line, shape->next, &own);
        add_reading(readings, batch, line, &own, -1);
    }
}

/* The line is rewritten where it lies, since readings point into it. */
static Text make_plain(Block *block, Text line)
{
    Buffer room = {0};
    Text plain = plain_line(line, &room);
    memcpy(block->storage.at + (line.at - block->storage.at), plain.at, plain.size);
    buffer_free(&room);
    return (Text){line.at, plain.size};
}

void readings_parse(Readings *readings, const FrssPattern *pattern, Batch *batch)
{
    readings->list.count = readings->extras.count = 0;
    RESERVE(readings->extras, 1);
    bool whole = frss_pattern_is_whole(pattern), in_doubt = plain_in_doubt(batch->block.text);
    for (size_t i = 0, count = batch_split(batch); i < count; i++) {
        Text line = batch_line(batch, i);
        line = text_trim_end(in_doubt && plain_in_doubt(line) ? make_plain(&batch->block, line)
                                                              : line);
        if (whole)
            read_by_pattern(readings, pattern, batch, line);
        else
            read_by_keywords(readings, pattern, batch, line);
    }
}

void readings_free(Readings *readings)
{
    local_names_free(&readings->names);
    shapes_free(&readings->shapes);
    free(readings->list.at);
    free(readings->extras.at);
}
