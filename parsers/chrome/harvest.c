#include "parsers/chrome/harvest.h"

#include "base/source.h"

/* A pile waits for enough items to be worth a bundle, unless all together take too much memory. */
enum { ITEMS_PER_BUNDLE = 256, MOST_LOOSE = 1 << 15, MOST_STEPS = 1 << 15 };

Harvest *harvest_new(Reader *reader)
{
    Harvest *harvest = NEW(Harvest, 1);
    harvest->reader = reader;
    harvest->recent_texts = NEW_TABLE(uint32_t, RECENT_TEXTS);
    harvest->recent_names = NEW(RecentName, RECENT_NAMES);
    harvest->last_key.file = -1;
    layout_init(&harvest->layout);
    return harvest;
}

void harvest_free(Harvest *harvest)
{
    if (!harvest)
        return;
    EACH (pile, harvest->piles) {
        pile_free(&(*pile)->pile);
        free(*pile);
    }
    Dict *dicts[] = {&harvest->names, &harvest->threads, &harvest->pile_places,
                     &harvest->label_places};
    for (size_t i = 0; i < COUNT(dicts); i++)
        dict_free(dicts[i]);
    void *arrays[] = {
        harvest->recent_names,  harvest->event.arguments.at, harvest->scratch.at,
        harvest->spelling.at,   harvest->recent_texts,       (void *)harvest->touched.at,
        harvest->new_labels.at, (void *)harvest->piles.at,   (void *)harvest->unbundled.at,
        harvest->labels.at,     harvest->sightings.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    layout_free(&harvest->layout);
    problems_free(&harvest->problems);
    slabs_free(&harvest->slabs);
    free(harvest);
}

void harvest_begin(Harvest *harvest, size_t file, Text text, uint64_t offset)
{
    harvest->file = file;
    harvest->json = (JsonText){harvest->reader->builder->scanner, text_end(text)};
    harvest->start = harvest->counted = text.at;
    harvest->position = position_of(file, offset);
    harvest->newlines = 0;
    harvest->earliest = INT64_MAX;
    harvest->latest = INT64_MIN;
}

void harvest_accept(Harvest *harvest, Place line)
{
    TraceFile *file = &harvest->reader->files.at[harvest->file];
    file->earliest = MIN(file->earliest, harvest->earliest);
    file->latest = MAX(file->latest, harvest->latest);
    problems_move(&harvest->reader->trace->problems, &harvest->problems, line);
}

/* The last in the file holds, but every note is kept. */
static void commit_labels(Harvest *harvest)
{
    EACH (label, harvest->new_labels) {
        uint32_t key[] = {label->kind == LABEL_NOTE ? (uint32_t)harvest->labels.count
                                                    : label->thread,
                          label->kind};
        uint64_t *place = dict_put(&harvest->label_places, 0, KEY(key));
        if (!*place) {
            PUSH(harvest->labels);
            *place = harvest->labels.count;
        }
        harvest->labels.at[*place - 1] = *label;
    }
    harvest->new_labels.count = 0;
}

static void bundle(Harvest *harvest, KeyedPile *pile)
{
    harvest->loose -= pile->committed;
    pile->committed = pile->committed_bytes = 0;
    pile_bundle(&pile->pile, &harvest->slabs);
}

/* With many piles, the room for loose items would soon be more than all their bundles. */
void harvest_bundle_all(Harvest *harvest)
{
    EACH (pile, harvest->unbundled) {
        bundle(harvest, *pile);
        free((*pile)->pile.loose.at);
        buffer_free(&(*pile)->pile.bytes);
        (*pile)->pile = (Pile){.bundles = (*pile)->pile.bundles};
        (*pile)->is_listed = false;
    }
    harvest->unbundled.count = 0;
}

static void commit_pile(Harvest *harvest, KeyedPile *pile)
{
    harvest->loose += pile->pile.loose.count - pile->committed;
    pile->committed = pile->pile.loose.count;
    pile->committed_bytes = pile->pile.bytes.count;
    if (!pile->is_listed)
        *PUSH(harvest->unbundled) = pile;
    pile->is_listed = pile->is_used = true;
    pile->is_touched = false;
    if (pile->committed >= ITEMS_PER_BUNDLE || pile->committed_bytes >= SOURCE_BLOCK_BYTES)
        bundle(harvest, pile);
}

static void drop_items(KeyedPile *pile)
{
    pile->pile.loose.count = pile->committed;
    pile->pile.bytes.count = pile->committed_bytes;
    pile->is_touched = false;
}

void harvest_commit(Harvest *harvest)
{
    bool is_unwanted = harvest->reader->files.at[harvest->file].is_unwanted;
    EACH (pile, harvest->touched) {
        if (is_unwanted && (*pile)->key.kind != PILE_MARKS)
            drop_items(*pile);
        commit_pile(harvest, *pile);
    }
    harvest->touched.count = 0;
    if (harvest->loose > MOST_LOOSE)
        harvest_bundle_all(harvest);
    commit_labels(harvest);
    harvest->committed_sightings = harvest->sightings.count;
    if (harvest->layout.steps.count > MOST_STEPS) {
        layout_free(&harvest->layout);
        layout_init(&harvest->layout);
    }
}

void harvest_take_back(Harvest *harvest)
{
    EACH (pile, harvest->touched)
        drop_items(*pile);
    harvest->touched.count = harvest->new_labels.count = 0;
    for (; harvest->sightings.count > harvest->committed_sightings; harvest->sightings.count--)
        LAST(harvest->sightings).shape->sighted[LAST(harvest->sightings).kind] = 0;
    problems_free(&harvest->problems);
    harvest->problems = (Problems){0};
}

uint32_t harvest_line(Harvest *harvest, const char *at)
{
    const Scanner *scanner = harvest->json.scanner;
    if (at >= harvest->counted)
        harvest->newlines +=
            (uint32_t)scan_count_lines(scanner, text_between(harvest->counted, at));
    else
        harvest->newlines -=
            (uint32_t)scan_count_lines(scanner, text_between(at, harvest->counted));
    harvest->counted = at;
    return harvest->newlines + 1;
}

/* A file may be one line, so the byte is named too. */
void harvest_problem(Harvest *harvest, const char *at, ProblemKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    problems_add(&harvest->problems, kind, harvest_line(harvest, at), "byte %lld: %s",
                 (long long)(harvest_position(harvest, at) - position_of(harvest->file, 0)),
                 message);
    free(message);
}

Name harvest_add_name(Harvest *harvest, JsonValue value)
{
    Name name = reader_name(harvest->reader, json_spell(value, &harvest->spelling));
    *dict_put(&harvest->names, MAX(value.form, JSON_STRING), value.text) = name;
    return name;
}

uint32_t harvest_find_thread(Harvest *harvest, ThreadKey key)
{
    uint64_t owners[] = {(uint64_t)key.process, (uint64_t)key.thread};
    const uint64_t *known = dict_find(&harvest->threads, (uint32_t)key.file, KEY(owners));
    harvest->last_key = key;
    harvest->last_thread = known ? (uint32_t)*known : reader_thread(harvest->reader, key);
    if (!known)
        *dict_put(&harvest->threads, (uint32_t)key.file, KEY(owners)) = harvest->last_thread;
    return harvest->last_thread;
}

KeyedPile *harvest_find_pile(Harvest *harvest, PileKey key)
{
    uint64_t *place = dict_put(&harvest->pile_places, 0, KEY(key));
    if (!*place) {
        *PUSH(harvest->piles) = NEW(KeyedPile, 1);
        LAST(harvest->piles)->key = key;
        *place = harvest->piles.count;
    }
    return harvest->piles.at[*place - 1];
}
