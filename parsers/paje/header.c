#include "parsers/paje/header.h"

#include <stdio.h>

#define NEEDS(field) (1U << PAJE_##field)
#define ON_CONTAINER (NEEDS(TIME) | NEEDS(TYPE) | NEEDS(CONTAINER))

static unsigned needed_fields(PajeEvent event)
{
    static const unsigned NEEDED[PajeUnknown] = {
        [PajeDefineLinkType] = NEEDS(NAME) | NEEDS(TYPE) | NEEDS(START_TYPE) | NEEDS(END_TYPE),
        [PajeCreateContainer] = ON_CONTAINER | NEEDS(NAME),
        [PajeDestroyContainer] = NEEDS(TIME) | NEEDS(NAME),
        [PajeTraceFile] = NEEDS(FILENAME),
        [PajePopState] = ON_CONTAINER,
        [PajeResetState] = ON_CONTAINER,
        [PajeStartLink] = ON_CONTAINER | NEEDS(VALUE) | NEEDS(START) | NEEDS(KEY),
        [PajeEndLink] = ON_CONTAINER | NEEDS(VALUE) | NEEDS(END) | NEEDS(KEY),
    };
    if (NEEDED[event])
        return NEEDED[event];
    return event < PajeCreateContainer ? NEEDS(NAME) | NEEDS(TYPE) : ON_CONTAINER | NEEDS(VALUE);
}

/* The current name of each field, in their order, and then old names. */
static const struct {
    const char *name;
    PajeField field;
} FIELDS[] = {
    {"Time", PAJE_TIME},
    {"Name", PAJE_NAME},
    {"Type", PAJE_TYPE},
    {"Container", PAJE_CONTAINER},
    {"Alias", PAJE_ALIAS},
    {"Value", PAJE_VALUE},
    {"Color", PAJE_COLOR},
    {"Key", PAJE_KEY},
    {"StartContainerType", PAJE_START_TYPE},
    {"EndContainerType", PAJE_END_TYPE},
    {"StartContainer", PAJE_START},
    {"EndContainer", PAJE_END},
    {"Filename", PAJE_FILENAME},
    {"ContainerType", PAJE_TYPE},
    {"EntityType", PAJE_TYPE},
    {"SourceContainerType", PAJE_START_TYPE},
    {"DestContainerType", PAJE_END_TYPE},
    {"SourceContainer", PAJE_START},
    {"DestContainer", PAJE_END},
    {"FileName", PAJE_FILENAME},
};

static void split_slowly(Text line, Words *words)
{
    const char *at = line.at, *end = text_end(line);
    for (words->count = 0;;) {
        RESERVE(*words, 1);
        while (at < end && is_blank(*at))
            at++;
        if (at == end || *at == '#')
            return;
        const char *start = at;
        if (*at == '"') {
            const char *close = memchr(start + 1, '"', (size_t)(end - start - 1));
            words->at[words->count++] = close ? text_between(start + 1, close)
                                              : text_trim_end(text_between(start + 1, end));
            at = close ? close + 1 : end;
            continue;
        }
        while (at < end && !is_blank(*at) && *at != '#')
            at++;
        words->at[words->count++] = text_between(start, at);
    }
}

void paje_split(const Scanner *scanner, Text line, Words *words)
{
    words->count = 0;
    RESERVE(*words, SCAN_MOST_WORDS + 2);
    words->count = scan_words(scanner, line, words->at);
    if (!words->count)
        split_slowly(line, words);
}

#define COMPLAIN(header, ...) snprintf((header)->complaint, sizeof(header)->complaint, __VA_ARGS__)

static void begin_definition(PajeHeader *header, const Words *words)
{
#define AS_TEXT(name) "Paje" #name,
    static const char *const NAMES[] = {PAJE_EVENTS(AS_TEXT)};
    if (header->inside)
        COMPLAIN(header, "the previous %%EventDef has no %%EndEventDef; it is dropped");
    header->inside = words->count >= 3;
    if (!header->inside) {
        COMPLAIN(header, "%%EventDef needs an event name and an id");
        return;
    }
    header->draft = (Definition){.words = 1};
    header->id = text_keep(&header->arena, words->at[2]);
    while (header->draft.event < PajeUnknown && !text_is(words->at[1], NAMES[header->draft.event]))
        header->draft.event++;
}

static void add_field(PajeHeader *header, Text name)
{
    Definition *draft = &header->draft;
    uint32_t word = draft->words++;
    for (size_t i = 0; i < COUNT(FIELDS); i++) {
        if (text_is(name, FIELDS[i].name) && !draft->word_of[FIELDS[i].field]) {
            draft->word_of[FIELDS[i].field] = word;
            return;
        }
    }
    header->extras.count = draft->extra_count++;
    *PUSH(header->extras) = (ExtraField){text_keep(&header->arena, name), word};
}

static void check_fields(PajeHeader *header)
{
    Definition *draft = &header->draft;
    if (draft->event == PajeDestroyContainer && !draft->word_of[PAJE_NAME])
        draft->word_of[PAJE_NAME] = draft->word_of[PAJE_CONTAINER];
    if (draft->event < PajeDestroyContainer && !draft->word_of[PAJE_NAME])
        draft->word_of[PAJE_NAME] = draft->word_of[PAJE_ALIAS];
    for (PajeField field = 0; field < PAJE_FIELDS && draft->event != PajeUnknown; field++) {
        if (!(needed_fields(draft->event) >> field & 1))
            continue;
        draft->needed = MAX(draft->needed, draft->word_of[field] + 1);
        if (!draft->word_of[field]) {
            COMPLAIN(header, "event %.*s lacks the field %s; its lines are skipped",
                     SHOWN(header->id), FIELDS[field].name);
            draft->event = PajeUnknown;
        }
    }
}

static Definition *end_definition(PajeHeader *header)
{
    header->inside = false;
    const Definition *earlier = paje_definition(header, header->id);
    check_fields(header);
    if (earlier && earlier->index >= header->first_of_file) {
        if (earlier->event != header->draft.event || earlier->words != header->draft.words ||
            memcmp(earlier->word_of, header->draft.word_of, sizeof earlier->word_of) != 0)
            COMPLAIN(header, "event %.*s is defined twice; the first definition holds",
                     SHOWN(header->id));
        return NULL;
    }
    size_t extra_bytes = header->draft.extra_count * sizeof(ExtraField);
    Definition *definition = arena_get(&header->arena, sizeof *definition + extra_bytes);
    *definition = header->draft;
    definition->index = header->count++;
    definition->extras =
        extra_bytes ? memcpy(definition + 1, header->extras.at, extra_bytes) : NULL;
    memcpy(dict_put(&header->ids, 0, header->id), (const void *)&definition, sizeof(Definition *));
    return definition;
}

Definition *paje_header_line(PajeHeader *header, Text line)
{
    split_slowly(text_after(text_trim(line), 1), &header->words);
    Words words = header->words;
    header->complaint[0] = '\0';
    if (!words.count)
        return NULL;
    if (text_is(words.at[0], "EventDef"))
        begin_definition(header, &words);
    else if (!header->inside)
        COMPLAIN(header, "a %% line outside %%EventDef; skipped");
    else if (text_is(words.at[0], "EndEventDef"))
        return end_definition(header);
    else
        add_field(header, words.at[0]);
    return NULL;
}

const Definition *paje_definition(const PajeHeader *header, Text id)
{
    const Definition *definition = NULL;
    const uint64_t *found = dict_find(&header->ids, 0, id);
    if (found)
        memcpy((void *)&definition, found, sizeof(Definition *));
    return definition;
}

void paje_header_free(PajeHeader *header)
{
    free(header->extras.at);
    free(header->words.at);
    dict_free(&header->ids);
    arena_free(&header->arena);
}

bool paje_has_header(Text head)
{
    while (head.size) {
        Text line = text_trim(text_cut(&head, '\n'));
        if (text_take(&line, "%") && text_is(text_word(&line), "EventDef"))
            return true;
        if (line.size && line.at[0] != '#')
            return false;
    }
    return false;
}
