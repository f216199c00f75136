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

static void read_names(Readings *readings, Text line, const FrssLayout *layout, Reading *reading)
{
    LocalNames *names = &readings->names;
    Text label = line_part_text(line, layout->label);
    if (!readings->label || !text_equal(label, names->names.list.at[readings->label].text))
        readings->label = local_name(names, label);
    reading->label = readings->label;
    reading->extra_count = layout->extra_count;
    for (size_t i = 0; i < layout->extra_count; i++)
        *PUSH(readings->extras) =
            (Extra){.key = local_name(names, line_part_text(line, layout->extras[i].key)),
                    .value = line_part_text(line, layout->extras[i].value)};
}

/* `rank` stands in if the line names none. */
static void add_reading(Readings *readings, Batch *batch, Text line, const FrssLayout *layout,
                        int64_t rank)
{
    RESERVE(readings->list, 1);
    Reading *reading = &readings->list.at[readings->list.count];
    *reading = (Reading){{-1, -1, -1}, .line = batch->line, .final = layout->final};
    for (FrssKey key = 0; layout->keys >> key; key++) {
        if (!(layout->keys >> key & 1))
            continue;
        Text text = line_part_text(line, layout->values[key]);
        if (key <= FRSS_DT) {
            reading->reported |= !read_value(batch, key, text, &reading->values[key]);
            continue;
        }
        int64_t peak = frss_value(key, text);
        readings->peaks[key] = MAX(readings->peaks[key], peak);
    }
    if (RARELY(layout->repeats))
        batch_problem(batch, PROBLEM_TORN, "a key is there twice; its first value is kept");
    if (reading->values[FRSS_RSS] < 0 && reading->values[FRSS_HWM] < 0)
        return;
    reading->rank =
        (int32_t)(layout->rank.size ? frss_rank(line_part_text(line, layout->rank)) : rank);
    if (RARELY(reading->rank < 0)) {
        batch_problem(
            batch, PROBLEM_MALFORMED,
            "no rank is in this line, so it is skipped; say where it is with --memory-pattern");
        return;
    }
    read_names(readings, line, layout, reading);
    readings->list.count++;
}

/* Without a group for the rank, or a launcher's label, the program is taken to be one process. */
static void read_by_pattern(Readings *readings, const FrssPattern *pattern, Batch *batch, Text line)
{
    FrssLayout layout = {.rank = frss_launcher_rank(line)};
    if (frss_pattern_apply(pattern, line, batch->worker, &layout))
        add_reading(readings, batch, line, &layout, pattern->rank < 0 ? 0 : -1);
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
    line = batch->block.lacks_newline && batch->line == batch->line_ends.count
               ? without_cut_size(line)
               : line;
    Text rest = line;
    if (!text_take(&rest, FRSS_MARK) && !text_skip_past(&rest, FRSS_MARK))
        return;
    const FrssLayout *layout = layouts_find(&readings->layouts, line, line.size - rest.size);
    FrssLayout own;
    if (pattern->pattern) {
        own = *layout;
        own.rank = (LinePart){0};
        frss_pattern_apply(pattern, line, batch->worker, &own);
        layout = &own;
    }
    add_reading(readings, batch, line, layout, -1);
    for (; RARELY(layout->next); layout = &own) {
        batch_problem(batch, PROBLEM_TORN,
                      "two lines are spliced; both are read as far as they go");
        frss_split(line, layout->next, &own);
        add_reading(readings, batch, line, &own, -1);
    }
}

/* The line is rewritten where it lies, since readings point into it. */
static Text make_plain(SourceBlock *block, Text line)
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
    layouts_free(&readings->layouts);
    buffer_free(&readings->bytes);
    free(readings->list.at);
    free(readings->extras.at);
    free(readings->field_lists.at);
    EACH (listed, readings->by_shard)
        free(listed->at);
    free(readings->by_shard.at);
    free(readings->clashes.at);
    free((void *)readings->new_ranks.at);
}
