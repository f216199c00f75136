/* The .pcf and .row files. */
#include "parsers/paraver/paraver.h"

typedef struct {
    uint64_t state;
    Colour colour;
} Shade;

typedef struct Pcf Pcf;
typedef bool LineReader(Pcf *pcf, Text line);

struct Pcf {
    Paraver *paraver;
    Trace *trace;
    LineReader *read;
    Ids types; /* of the current block */
    uint32_t table;
    ARRAY(Shade) shades;
};

static bool skip_line(Pcf *pcf, Text line)
{
    (void)pcf;
    (void)line;
    return true;
}

/* Extrae prints an unsigned 32-bit number with a sign in the .pcf, and without one in the trace. */
static bool read_id(Text word, uint64_t *id)
{
    int64_t negative;
    if (number_unsigned(word, id))
        return true;
    if (!number_signed(word, &negative) || negative < INT32_MIN)
        return false;
    *id = (uint32_t)negative;
    return true;
}

static bool read_state(Pcf *pcf, Text line)
{
    uint64_t number;
    if (!read_id(text_word(&line), &number))
        return false;
    numbering_name_state(pcf->paraver, number, text_trim(line));
    return true;
}

static bool read_colour(Pcf *pcf, Text line)
{
    Shade shade = {0};
    if (!read_id(text_trim(text_cut(&line, '{')), &shade.state))
        return false;
    line = text_cut(&line, '}');
    for (int channel = 0; channel < 3; channel++) {
        uint64_t level;
        if (!number_unsigned(text_trim(text_cut(&line, ',')), &level))
            return false;
        shade.colour = shade.colour << 8 | (Colour)MIN(level, 255);
    }
    *PUSH(pcf->shades) = shade;
    return true;
}

static bool read_type(Pcf *pcf, Text line)
{
    int64_t colour;
    uint64_t number;
    if (!number_signed(text_word(&line), &colour) || !read_id(text_word(&line), &number) ||
        number > UINT32_MAX)
        return false;
    TypeId id = numbering_event_type(pcf->paraver, (uint32_t)number);
    if (text_trim(line).size)
        numbering_name_type(pcf->paraver, id, text_trim(line));
    *PUSH(pcf->types) = id;
    return true;
}

static bool read_value(Pcf *pcf, Text line)
{
    Text word = text_word(&line);
    uint64_t value;
    int64_t negative;
    if (number_signed(word, &negative))
        value = (uint64_t)negative;
    else if (!number_unsigned(word, &value))
        return false;
    numbering_name_value(pcf->paraver, &pcf->types, pcf->table, value, text_trim(line));
    /* The trace may have a negative value in 32 bits too, unless that has a label of its own. */
    uint64_t narrow;
    if (pcf->types.count && read_id(word, &narrow) && narrow != value &&
        !trace_label(pcf->trace, &pcf->trace->types.at[pcf->types.at[0]], narrow))
        numbering_name_value(pcf->paraver, &pcf->types, pcf->table, narrow, text_trim(line));
    return true;
}

static const struct {
    const char *keyword;
    LineReader *read;
} SECTIONS[] = {
    {"DEFAULT_OPTIONS", skip_line}, {"DEFAULT_SEMANTIC", skip_line}, {"STATES", read_state},
    {"STATES_COLOR", read_colour},  {"GRADIENT_COLOR", skip_line},   {"GRADIENT_NAMES", skip_line},
    {"EVENT_TYPE", read_type},      {"VALUES", read_value},
};

static bool read_keyword(Pcf *pcf, Text line)
{
    uint64_t precision;
    if (text_take(&line, "PRECISION")) {
        bool valid = number_unsigned(text_trim(line), &precision) && precision <= 20;
        EACH (type, pcf->types)
            pcf->trace->types.at[*type].precision = valid ? (int)precision : 0;
        return valid;
    }
    for (size_t i = 0; i < COUNT(SECTIONS); i++) {
        if (!text_is(line, SECTIONS[i].keyword))
            continue;
        pcf->read = SECTIONS[i].read;
        if (pcf->read != read_value)
            pcf->types.count = 0;
        pcf->table = pcf->trace->label_tables++;
        EACH (type, pcf->types)
            *PUSH(pcf->trace->types.at[*type].label_tables) = pcf->table;
        return true;
    }
    return false;
}

void paraver_read_pcf(Paraver *paraver, Text text, Place place)
{
    Trace *trace = paraver->builder->trace;
    Pcf pcf = {.paraver = paraver, .trace = trace, .read = skip_line};
    while (text.size) {
        Text line = text_trim(text_cut(&text, '\n'));
        place++;
        if (line.size && line.at[0] != '#' && !read_keyword(&pcf, line) && !pcf.read(&pcf, line))
            problems_add(&trace->problems, PROBLEM_COMPANION, place, "cannot read '%.*s'; skipped",
                         SHOWN(line));
        names_check(&trace->names, &trace->problems, place);
    }
    EACH (shade, pcf.shades) {
        const uint64_t *name = dict_find(&paraver->ids, SPACE_STATES, KEY(shade->state));
        if (name)
            trace->names.list.at[*name].colour = shade->colour | HAS_COLOUR;
    }
    free(pcf.shades.at);
    free(pcf.types.at);
}

static bool read_level(Text line, Text *level, uint64_t *size)
{
    if (!text_is(text_word(&line), "LEVEL"))
        return false;
    *level = text_word(&line);
    return text_is(text_word(&line), "SIZE") && number_unsigned(text_word(&line), size);
}

static void read_labels(Trace *trace, Text *text, uint64_t size, Labels *labels, Place *place)
{
    /* Blank lines are labels, unless the section has too many lines for that. */
    size_t filled = 0;
    Text level;
    uint64_t next_size;
    for (Text ahead = *text; ahead.size;) {
        Text line = text_cut(&ahead, '\n');
        if (read_level(line, &level, &next_size))
            break;
        filled += text_trim(line).size > 0;
    }
    for (uint64_t count = 0; count < size && text->size; ++*place) {
        Text rest = *text, label = text_trim(text_cut(&rest, '\n'));
        if (read_level(label, &level, &next_size))
            return;
        *text = rest;
        if (!label.size && filled >= size)
            continue;
        count++;
        if (labels)
            *PUSH(*labels) = trace_name(trace, label);
        names_check(&trace->names, &trace->problems, *place + 1);
    }
}

void paraver_read_row(Paraver *paraver, Text text, Place place)
{
    Trace *trace = paraver->builder->trace;
    while (text.size) {
        Text line = text_trim(text_cut(&text, '\n')), level;
        uint64_t size;
        place++;
        if (read_level(line, &level, &size))
            read_labels(trace, &text, size,
                        text_is(level, "THREAD") ? &paraver->thread_labels
                        : text_is(level, "NODE") ? &paraver->node_labels
                                                 : NULL,
                        &place);
        else if (line.size && line.at[0] != '#')
            problems_add(&trace->problems, PROBLEM_COMPANION, place,
                         "'%.*s' is in no LEVEL section; skipped", SHOWN(line));
    }
}
