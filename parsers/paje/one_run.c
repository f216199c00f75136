#include "parsers/paje/one_run.h"

#include "load/runs.h"

/* Spaces of Paje.owners. A file is stored as its index plus one. */
enum { FILE_BY_TRACK, SIZE_BY_TRACK, FILE_BY_NAMES };

static uint64_t size_of(const Track *track)
{
    return track->size ? track->size : track->rows.count;
}

void one_run_begin_file(Paje *paje)
{
    paje->file.created.count = 0;
    paje->file = (PajeFile){.created = paje->file.created,
                            .first_type = (TypeId)paje->trace->types.count,
                            .stated_decimals = -1};
}

/* Returns the earlier file that has the key, plus one, or 0. */
static uint64_t claim(Paje *paje, uint32_t space, Text key, Place file)
{
    uint64_t *owner = dict_put(&paje->owners, space, key);
    *owner = *owner ? *owner : place_file(file) + 1;
    return *owner == place_file(file) + 1 ? 0 : *owner;
}

static void check_track(Paje *paje, const Track *track, Place file)
{
    const Trace *trace = paje->trace;
    const Lane *lane = &trace->lanes.at[track->lane];
    uint32_t ids[] = {track->lane, track->type};
    uint64_t *size = dict_put(&paje->owners, SIZE_BY_TRACK, KEY(ids));
    if (*size == size_of(track))
        return;
    *size = size_of(track);
    uint64_t earlier = claim(paje, FILE_BY_TRACK, KEY(ids), file);
    /* Two runs may give the same rank different aliases. */
    uint32_t names[] = {(uint32_t)lane->rank, lane->label, trace->types.at[track->type].name};
    if (!earlier && lane->rank != NO_RANK)
        earlier = claim(paje, FILE_BY_NAMES, KEY(names), file);
    if (earlier)
        runs_refuse(paje->builder, trace->files.at[earlier - 1], trace->files.at[place_file(file)],
                    "both create the container '%.*s' and record its '%.*s'",
                    SHOWN(trace_text(trace, lane->label)),
                    SHOWN(trace_text(trace, trace->types.at[track->type].name)));
}

static const char *find_difference(const Paje *paje)
{
    const PajeFile *file = &paje->file;
    if (file->producer && file->producer != paje->producer)
        return "they have different producers";
    if (file->stated_decimals >= 0 && file->stated_decimals != paje->stated_decimals)
        return "they have different time units";
    if (file->redefines_type)
        return "they give the same alias to different types";
    if (file->first_type && file->first_type < paje->trace->types.count && !file->shares_type)
        return "they have no type in common";
    return NULL;
}

void one_run_end_file(Paje *paje, Place file)
{
    const Trace *trace = paje->trace;
    const char *difference = place_file(file) ? find_difference(paje) : NULL;
    if (difference)
        runs_refuse(paje->builder, trace->files.at[0], trace->files.at[place_file(file)], "%s",
                    difference);
    EACH (id, paje->file.created) {
        EACH (entry, trace->lanes.at[*id].tracks)
            check_track(paje, entry->track, file);
        EACH (entry, trace->lanes.at[*id].sent)
            check_track(paje, entry->track, file);
    }
}
