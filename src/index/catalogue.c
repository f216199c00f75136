#include "index/catalogue.h"

#include "trace/derivation.h"
#include "trace/samples.h"
#include "trace/trials.h"

/* Each pass_ function comes after its structure's own bytes, and passes what the pointers in them
 * lead to. See base/stream.h. */

/* A structure that is allocated by itself, with its own bytes. */
static void *pass_new(Stream *stream, void *at, size_t size)
{
    at = stream_reads(stream) ? memory_resize(NULL, 1, size) : at;
    stream_bytes(stream, at, size);
    return at;
}

/* An array of pointers to such structures. When it is read, the pointers are yet to be set. */
#define PASS_POINTERS(stream, array) \
    do { \
        (array).count = stream_count(stream, (array).count, sizeof **(array).at); \
        if (stream_reads(stream)) \
            (array).at = memory_zeroed((array).room = (array).count, sizeof(void *)); \
    } while (false)

static void forget_arena(const Stream *stream, Arena *arena)
{
    if (stream_reads(stream))
        *arena = (Arena){0};
}

static void pass_dict(Stream *stream, Dict *dict)
{
    size_t slots = dict->entries ? dict->mask + 1 : 0, used = 0;
    dict->entries = stream_items(stream, dict->entries, &slots, sizeof *dict->entries);
    forget_arena(stream, &dict->keys);
    for (DictEntry *entry = dict->entries; entry && entry < dict->entries + slots; entry++) {
        used += entry->size != 0;
        if (entry->size <= DICT_SHORT_KEY + 1)
            continue;
        Text key = {entry->long_key, entry->size - 1};
        stream_text(stream, &key);
        entry->long_key = key.at;
        stream_require(stream, key.size == entry->size - 1);
    }
    stream_require(stream, !slots || (slots == dict->mask + 1 && used < slots));
}

static void pass_names(Stream *stream, Names *names)
{
    STREAM_ARRAY(stream, names->list);
    EACH (info, names->list)
        stream_text(stream, &info->text);
    pass_dict(stream, &names->ids);
    forget_arena(stream, &names->text);
    stream_require(stream, names->list.count);
}

static Track *pass_track(Stream *stream, Bulk *bulk, Track *track)
{
    track = pass_new(stream, track, sizeof *track);
    bulk_series(bulk, stream, &track->rows);
    if (track->notes) {
        track->notes = pass_new(stream, track->notes, sizeof *track->notes);
        bulk_series(bulk, stream, track->notes);
    }
    return track;
}

static void pass_tracks(Stream *stream, Bulk *bulk, Tracks *tracks)
{
    size_t count = stream_count(stream, tracks->count, sizeof(Track));
    if (stream_reads(stream))
        *tracks = (Tracks){0};
    for (size_t i = 0; i < count; i++) {
        Track *track = pass_track(stream, bulk, stream_reads(stream) ? NULL : tracks->at[i].track);
        if (stream_reads(stream))
            tracks_append(tracks, track);
    }
}

static void pass_window_index(Stream *stream, Bulk *bulk, Index *index)
{
    BULK_ARRAY(bulk, stream, index->names);
    BULK_ARRAY(bulk, stream, index->checkpoints);
    BULK_ARRAY(bulk, stream, index->chunks);
    BULK_ARRAY(bulk, stream, index->sums);
    BULK_ARRAY(bulk, stream, index->stats);
}

/* Its tracks are among the cache's own, and their levels say where. */
static void pass_united(Stream *stream, const Cache *cache, United *united)
{
    TrackList *tracks = &united->tracks;
    tracks->count = stream_count(stream, tracks->count, sizeof(uint64_t));
    if (stream_reads(stream))
        *tracks = (TrackList){NEW(Track *, tracks->count), tracks->count, tracks->count};
    EACH (track, *tracks) {
        uint64_t place = stream_number(stream, *track ? (*track)->level - FIRST_UNITED_LEVEL : 0);
        if (stream_require(stream, place < cache->owned.count))
            *track = cache->owned.at[place];
    }
}

static void pass_memos(Stream *stream, Bulk *bulk, Memos *memos)
{
    STREAM_ARRAY(stream, memos->all);
    EACH (memo, memos->all) {
        memo->bytes.at = bulk_items(bulk, stream, memo->bytes.at, &memo->bytes.size, 1);
        memo->owned = !stream_reads(stream) && memo->owned;
    }
    pass_dict(stream, &memos->places);
    memos->for_index = false; /* once it is written, or read */
}

/* Member by member, since the rest of a cache is made again when it is needed. */
static void pass_cache(Stream *stream, Bulk *bulk, Cache *cache)
{
    STREAM_ARRAY(stream, cache->types);
    EACH (type, cache->types)
        stream_require(stream, !type->label_tables.at);
    if (stream_reads(stream))
        names_free(&cache->names);
    STREAM(stream, cache->names);
    pass_names(stream, &cache->names);
    STREAM_ARRAY(stream, cache->readiness);
    PASS_POINTERS(stream, cache->owned);
    EACH (track, cache->owned)
        *track = pass_track(stream, bulk, *track);
    PASS_POINTERS(stream, cache->indexes);
    EACH (index, cache->indexes) {
        *index = pass_new(stream, *index, sizeof **index);
        pass_window_index(stream, bulk, *index);
    }
    PASS_POINTERS(stream, cache->united);
    EACH (united, cache->united) {
        *united = pass_new(stream, *united, sizeof **united);
        pass_united(stream, cache, *united);
    }
    STREAM(stream, cache->places);
    pass_dict(stream, &cache->places);
    STREAM(stream, cache->indexed);
    STREAM(stream, cache->main_part);
    STREAM(stream, cache->has_main_part);
    STREAM(stream, cache->memos);
    pass_memos(stream, bulk, &cache->memos);
}

static void pass_fact(Stream *stream, Fact *fact)
{
    stream_string(stream, &fact->title);
    stream_text(stream, &fact->text);
}

/* What is known about the input. */
static void pass_description(Stream *stream, Trace *trace)
{
    const char **strings[] = {&trace->format, &trace->made_from, &trace->known_formats,
                              &trace->title, &trace->name_prefix};
    for (size_t i = 0; i < COUNT(strings); i++)
        stream_string(stream, strings[i]);
    stream_text(stream, &trace->source_root);
    STREAM_ARRAY(stream, trace->files);
    EACH (file, trace->files)
        stream_string(stream, file);
    STREAM_ARRAY(stream, trace->watched);
    EACH (file, trace->watched)
        stream_string(stream, file);
    STREAM_ARRAY(stream, trace->left_out);
    EACH (file, trace->left_out) {
        stream_string(stream, &file->path);
        stream_string(stream, &file->reason);
    }
    STREAM_ARRAY(stream, trace->facts);
    EACH (fact, trace->facts)
        pass_fact(stream, fact);
    STREAM_ARRAY(stream, trace->originals);
    EACH (fact, trace->originals)
        pass_fact(stream, fact);
    Problems *problems = &trace->problems;
    size_t kinds = problems->kinds ? PROBLEM_KIND_COUNT : 0;
    problems->kinds = stream_items(stream, problems->kinds, &kinds, sizeof *problems->kinds);
    stream_require(stream, !kinds || kinds == PROBLEM_KIND_COUNT);
}

/* What the ids in the records stand for. */
static void pass_definitions(Stream *stream, Trace *trace)
{
    pass_names(stream, &trace->names);
    STREAM_ARRAY(stream, trace->types);
    EACH (type, trace->types)
        STREAM_ARRAY(stream, type->label_tables);
    STREAM_ARRAY(stream, trace->lists);
    EACH (list, trace->lists) {
        Text items = {(const char *)list->at, list->count * sizeof *list->at};
        stream_text(stream, &items);
        if (stream_reads(stream))
            *list = (List){(const void *)items.at, items.size / sizeof *list->at};
    }
    STREAM_ARRAY(stream, trace->sites);
    STREAM_ARRAY(stream, trace->communicators);
    EACH (communicator, trace->communicators)
        STREAM_ARRAY(stream, communicator->ranks);
    STREAM_ARRAY(stream, trace->field_lists);
    STREAM_ARRAY(stream, trace->thread_events);
    STREAM_ARRAY(stream, trace->activity.layers);
    STREAM_ARRAY(stream, trace->activity.hidden);
    for (size_t kind = 0; kind < COUNT(trace->extra_fields); kind++)
        STREAM_ARRAY(stream, trace->extra_fields[kind]);
    pass_dict(stream, &trace->lookups);
}

static void pass_records(Stream *stream, Bulk *bulk, Trace *trace)
{
    STREAM_ARRAY(stream, trace->lanes);
    EACH (lane, trace->lanes) {
        pass_tracks(stream, bulk, &lane->tracks);
        pass_tracks(stream, bulk, &lane->sent);
    }
    STREAM_ARRAY(stream, trace->order);
    bulk_series(bulk, stream, &trace->trials);
    bulk_series(bulk, stream, &trace->samples);
    STREAM_ARRAY(stream, trace->memory);
    STREAM_ARRAY(stream, trace->campaigns);
}

static Trace *pass_trace(Stream *stream, Bulk *bulk, Trace *trace)
{
    trace = pass_new(stream, trace, sizeof *trace);
    if (stream_reads(stream)) {
        trace->cache = cache_new();
        trace->arena = (Arena){0};
        trace->pool = (Pool)POOL_INITIALIZER;
        trace->index_file = NULL;
        trace->mapping = NULL;
    }
    pass_description(stream, trace);
    pass_definitions(stream, trace);
    pass_records(stream, bulk, trace);
    pass_cache(stream, bulk, trace->cache);
    return trace;
}

void catalogue_write(const Trace *trace, Stream *stream, Bulk *bulk)
{
    pass_trace(stream, bulk, (Trace *)trace);
}

Trace *catalogue_read(Stream *stream, Bulk *bulk)
{
    Trace *trace = pass_trace(stream, bulk, NULL);
    EACH (track, trace->cache->owned)
        stream_require(stream, (*track)->level || (*track)->lane < trace->lanes.count);
    if (!stream->failed)
        derivation_list_tracks(trace, 0);
    return trace;
}
