#include "trace/trace.h"

#include <stdio.h>

/* Key spaces in Trace.lookups. Label tables and types take turns above the fixed ones. */
enum { SPACE_LIST, SPACE_SITE, SPACE_FRAME, SPACE_NUMBER, SPACE_FIELD, FIXED_SPACES };

static uint32_t label_space(uint32_t table)
{
    return FIXED_SPACES + 2 * table;
}

static uint32_t alias_space(TypeId type)
{
    return FIXED_SPACES + 2 * type + 1;
}

static uint64_t look_up(const Trace *trace, uint32_t space, Text key)
{
    const uint64_t *value = dict_find(&trace->lookups, space, key);
    return value ? *value : 0;
}

Trace *trace_new(void)
{
    Trace *trace = NEW_RAW(Trace, 1);
    *trace = (Trace){.decimals = NANOSECOND_DECIMALS,
                     .unit_decimals = NANOSECOND_DECIMALS,
                     .summary_type = NO_TYPE,
                     .timeline_type = NO_TYPE,
                     .cache = cache_new(),
                     .pool = POOL_INITIALIZER};
    names_init(&trace->names);
    *PUSH(trace->sites) = (Site){0};
    *PUSH(trace->lists) = (List){0};
    return trace;
}

static void free_tracks(Tracks *tracks)
{
    EACH (entry, *tracks)
        track_free(entry->track);
    free(tracks->at);
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    trace->pool.is_ending = trace->cache->pool.is_ending = true;
    cache_free(trace->cache);
    EACH (lane, trace->lanes) {
        free_tracks(&lane->tracks);
        free_tracks(&lane->sent);
    }
    EACH (type, trace->types)
        free(type->label_tables.at);
    EACH (communicator, trace->communicators)
        free(communicator->ranks.at);
    for (size_t kind = 0; kind < COUNT(trace->extra_fields); kind++)
        free(trace->extra_fields[kind].at);
    void *arrays[] = {trace->types.at,         trace->lanes.at,     trace->order.at,
                      trace->lists.at,         trace->sites.at,     trace->communicators.at,
                      (void *)trace->files.at, trace->facts.at,     trace->originals.at,
                      trace->memory.at,        trace->campaigns.at, trace->left_out.at};
    for (size_t i = 0; i < COUNT(arrays); i++)
        free(arrays[i]);
    free((void *)trace->watched.at);
    free(trace->field_lists.at);
    free(trace->thread_events.at);
    free(trace->activity.layers.at);
    free(trace->activity.hidden.at);
    series_free(&trace->trials);
    series_free(&trace->samples);
    names_free(&trace->names);
    dict_free(&trace->lookups);
    problems_free(&trace->problems);
    arena_free(&trace->arena);
    pool_free(&trace->pool);
    mapping_close(trace->mapping);
    free(trace);
}

Window trace_clip(const Trace *trace, Time from, Time to)
{
    /* A window wholly outside the trace is empty, and must not take in its last instant. */
    Window covered = trace->coverage.window;
    if (from > covered.to)
        return (Window){covered.to + 1, covered.to + 1, false};
    from = MAX(from, covered.from);
    return (Window){from, CLAMP(to, from, covered.to), to >= covered.to};
}

Time trace_time(const Trace *trace, Quantity quantity)
{
    Wide ticks = quantity.value.digits < 0 ? -TIME_LIMIT : TIME_LIMIT, billionths;
    if (quantity.dimension != DIMENSION_PERCENT)
        (void)!decimal_scale(quantity.value, trace->decimals - NANOSECOND_DECIMALS, &ticks);
    else if (decimal_scale(quantity.value, 9, &billionths) && billionths < INT64_MAX &&
             billionths > INT64_MIN)
        ticks = trace->whole.from +
                billionths * (trace->whole.to - trace->whole.from) / POWER_OF_TEN[9];
    return (Time)CLAMP(ticks, -TIME_LIMIT, TIME_LIMIT);
}

Name trace_name_format(Trace *trace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = text_vformat(format, arguments);
    va_end(arguments);
    Name name = trace_name(trace, text_of(string));
    free(string);
    return name;
}

TypeId trace_add_type(Trace *trace, TypeKind kind, Text name)
{
    *PUSH(trace->types) = type_new(kind, trace_name(trace, name));
    return (TypeId)trace->types.count - 1;
}

TypeId trace_type_from(const Trace *trace, Origin origin)
{
    EACH (type, trace->types)
        if (type->origin == origin && type->used)
            return (TypeId)(type - trace->types.at);
    return NO_TYPE;
}

bool trace_has_logical_times(const Trace *trace)
{
    EACH (lane, trace->lanes)
        EACH (entry, lane->sent)
            if (entry->track->rows.count &&
                series_get(&entry->track->rows, 0, MESSAGE_FLAGS) & HAS_LOGICAL)
                return true;
    return false;
}

void trace_add_fact(Trace *trace, const char *title, Text text)
{
    *PUSH(trace->facts) = (Fact){title, text_keep(&trace->arena, text)};
}

Text trace_fact(const Trace *trace, const char *title)
{
    EACH (fact, trace->facts)
        if (strcmp(fact->title, title) == 0)
            return fact->text;
    return TEXT("");
}

void trace_keep_original(Trace *trace, const char *title, Text text)
{
    *PUSH(trace->originals) = (Fact){title, text_keep(&trace->arena, text)};
}

Place trace_add_file(Trace *trace, const char *path)
{
    *PUSH(trace->files) = text_keep(&trace->arena, text_of(path)).at;
    return (Place)(trace->files.count - 1) << PLACE_LINE_BITS;
}

void trace_watch(Trace *trace, const char *path)
{
    *PUSH(trace->watched) = text_keep(&trace->arena, text_of(path)).at;
}

uint32_t trace_list(Trace *trace, const uint32_t *items, size_t count)
{
    Text key = {(const char *)items, count * sizeof *items};
    uint64_t *id = dict_put(&trace->lookups, SPACE_LIST, key);
    if (!*id) {
        *id = trace->lists.count;
        *PUSH(trace->lists) = (List){(const void *)text_keep(&trace->arena, key).at, count};
    }
    return (uint32_t)*id;
}

uint32_t trace_site(Trace *trace, Text file, uint32_t line)
{
    Site site = {trace_name(trace, file), line};
    uint64_t *id = dict_put(&trace->lookups, SPACE_SITE, KEY(site));
    if (!*id) {
        *id = trace->sites.count;
        *PUSH(trace->sites) = site;
    }
    return (uint32_t)*id;
}

void trace_add_field(Trace *trace, TypeKind kind, Name field)
{
    uint32_t key[] = {kind, field};
    if (!(*dict_put(&trace->lookups, SPACE_FIELD, KEY(key)))++)
        *PUSH(trace->extra_fields[kind]) = field;
}

void trace_set_label(Trace *trace, uint32_t table, uint64_t value, Name label)
{
    *dict_put(&trace->lookups, label_space(table), KEY(value)) = label;
}

Name trace_label(const Trace *trace, const Type *type, uint64_t value)
{
    Name label = NO_NAME;
    for (size_t i = type->label_tables.count; i-- && !label;)
        label = (Name)look_up(trace, label_space(type->label_tables.at[i]), KEY(value));
    return label;
}

Ids trace_labels(const Trace *trace, const Type *type)
{
    const Dict *lookups = &trace->lookups;
    Name none = trace_label(trace, type, 0);
    uint8_t *own = NEW(uint8_t, label_space(trace->label_tables));
    EACH (table, type->label_tables)
        own[label_space(*table)] = true;
    Ids labels = {0};
    for (size_t slot = 0; lookups->count && slot <= lookups->mask; slot++) {
        const DictEntry *entry = &lookups->entries[slot];
        if (entry->size && entry->space < label_space(trace->label_tables) && own[entry->space] &&
            entry->value && entry->value != none)
            *PUSH(labels) = (Name)entry->value;
    }
    free(own);
    return labels;
}

void trace_set_alias(Trace *trace, TypeId type, Text alias, Name name)
{
    *dict_put(&trace->lookups, alias_space(type), alias) = name;
}

Name trace_alias(const Trace *trace, TypeId type, Text alias)
{
    return (Name)look_up(trace, alias_space(type), alias);
}

void trace_prefetch_alias(const Trace *trace, TypeId type, Text alias)
{
    dict_prefetch(&trace->lookups, alias_space(type), alias);
    dict_prefetch(&trace->names.ids, 0, alias);
}

void trace_set_number(Trace *trace, Name name, int64_t number)
{
    *dict_put(&trace->lookups, SPACE_NUMBER, KEY(name)) = (uint64_t)number + 1;
}

int64_t trace_number(const Trace *trace, Name name)
{
    return (int64_t)(look_up(trace, SPACE_NUMBER, KEY(name)) - 1);
}

void trace_set_frame(Trace *trace, Name label, Name function, uint32_t site)
{
    *dict_put(&trace->lookups, SPACE_FRAME, KEY(label)) = (uint64_t)site << 32 | function;
}

Name trace_frame_function(const Trace *trace, Name label)
{
    Name function = (Name)look_up(trace, SPACE_FRAME, KEY(label));
    return function ? function : label;
}

uint32_t trace_frame_site(const Trace *trace, Name label)
{
    return (uint32_t)(look_up(trace, SPACE_FRAME, KEY(label)) >> 32);
}

Name trace_find_name(const Trace *trace, Text text)
{
    Name own = names_find(&trace->names, text);
    Name cached = own ? NO_NAME : names_find(&trace->cache->names, text);
    return cached ? cached - 1 + (Name)trace->names.list.count : own;
}

Name trace_cache_name(const Trace *trace, Text text, Role role)
{
    Name known = trace_find_name(trace, text);
    if (known || !text.size)
        return known;
    Names *names = &trace->cache->names;
    Name added = names_add(names, text);
    names->list.at[added].role = (uint8_t)role;
    return trace_find_name(trace, text);
}

void trace_cache_unknown(const Trace *trace, Name name)
{
    size_t own = trace->names.list.count;
    if (name >= own)
        trace->cache->names.list.at[name - own + 1].is_unknown = true;
}

TypeId trace_cache_type(const Trace *trace, Type type)
{
    type.used = type.only_by_name = type.on_request = true;
    *PUSH(trace->cache->types) = type;
    return (TypeId)trace_type_count(trace) - 1;
}

bool trace_is_debug_log(const Trace *trace)
{
    EACH (type, trace->types)
        if (type->inside_mpi)
            return true;
    return false;
}

bool trace_lacks_lanes(const Trace *trace)
{
    EACH (lane, trace->lanes)
        if (lane->dropped)
            return true;
    return trace->coverage.some_lanes || trace_absent_ranks(trace);
}
