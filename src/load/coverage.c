#include "load/coverage.h"

#include "trace/main_type.h"

/* A count below this proves nothing, and one part in this many is within what tracers do anyway. */
enum { MANY = 100 };

TypeId *coverage_work_types(const Trace *trace)
{
    TypeId *best = NEW_RAW(TypeId, trace->types.count + 1);
    memset(best, 0xff, (trace->types.count + 1) * sizeof *best);
    for (TypeId id = 0; id < trace->types.count; id++) {
        const Type *type = &trace->types.at[id];
        TypeId *own = &best[(TypeId)(type->parent + 1)];
        if (type->kind == KIND_STATE && type->origin == ORIGIN_RECORDED &&
            main_type_prefers(trace, id, *own))
            *own = id;
    }
    return best;
}

static bool has_records(const Lane *lane)
{
    EACH (entry, lane->tracks)
        if (entry->track->size || entry->track->rows.count)
            return true;
    return false;
}

/* A track that was assembled has no draft. */
static Track *track_for(Builder *builder, LaneId lane, TypeId type)
{
    Track *track = trace_track(builder->trace, lane, type);
    return track ? track : builder_track(builder, lane, type, RECORD_CHANGE);
}

void coverage_mark_lanes(Builder *builder)
{
    Trace *trace = builder->trace;
    TypeId *work_types = coverage_work_types(trace);
    EACH (note, builder->cut.lanes) {
        for (LaneId id = note->first; id <= note->last && id < trace->lanes.count; id++) {
            Lane *lane = &trace->lanes.at[id];
            TypeId activity = trace->activity.type,
                   type = activity && note->role == ROLE_COMPUTE &&
                                  trace->types.at[activity].origin == ORIGIN_RECORDED
                              ? activity
                              : work_types[(TypeId)(lane->type + 1)];
            if (note->role == ROLE_NONE)
                lane->absent = !has_records(lane);
            else if (type != NO_TYPE && !lane->dropped)
                track_for(builder, id, type)->trimmed_roles |= 1U << note->role;
        }
    }
    free(work_types);
}

/* Whether some lane's states last until the file stops, but not until the stated end. In a run that
 * hung, they do last until the end. */
static bool has_interrupted_lane(const Builder *builder)
{
    enum { REACHES_LAST_RECORD = 1, REACHES_END = 2 };
    size_t lanes = builder->trace->lanes.count;
    uint8_t *reaches = NEW(uint8_t, lanes);
    DraftList drafts = drafts_list(builder->drafts, builder->shards);
    EACH (draft, drafts) {
        reaches[(*draft)->lane] |= (*draft)->reach >= builder->latest ? REACHES_LAST_RECORD : 0;
        reaches[(*draft)->lane] |= (*draft)->reach >= builder->stated_end ? REACHES_END : 0;
    }
    bool found = memchr(reaches, REACHES_LAST_RECORD, lanes);
    free((void *)drafts.at);
    free(reaches);
    return found;
}

/* A cut that was asked to leave records out proves nothing by stopping early. */
static bool may_end_early(const Coverage *coverage)
{
    return coverage->some_lanes || coverage->one_type || coverage->ends_quietly;
}

static Time last_time(const Builder *builder)
{
    return MAX(builder->latest, builder->reach);
}

/* Tracers state the time of their last record as the end, or a little more. */
static bool ends_in_silence(const Builder *builder)
{
    return !may_end_early(&builder->trace->coverage) && builder->earliest <= builder->latest &&
           ((Wide)builder->stated_end - last_time(builder)) * MANY > builder->stated_end;
}

/* A short file may be silent by chance. */
static bool stops_short(const Builder *builder)
{
    Wide lines = place_line(builder->next_place),
         silence = (Wide)builder->stated_end - last_time(builder);
    if (builder->latest >= builder->stated_end)
        return false;
    return builder->ends_in_half_line ||
           (ends_in_silence(builder) && lines >= MANY &&
            silence * lines >= (Wide)MANY * last_time(builder)) ||
           (builder->running > 0 && !may_end_early(&builder->trace->coverage) &&
            has_interrupted_lane(builder));
}

/* In a file that is in time order, all that began before the last record is known. */
static void end_early(Builder *builder, int64_t scale)
{
    Trace *trace = builder->trace;
    trace->coverage.cut_after = true;
    if (builder->earliest > builder->latest)
        return;
    trace->coverage.ragged |= builder->lag > (builder->latest - builder->earliest) / MANY;
    trace->kept.to = CLAMP(builder->latest * scale, trace->kept.from, trace->kept.to);
    trace->end = MAX(builder->reach * scale, MAX(builder->latest * scale, trace->kept.to));
    EACH (lane, trace->lanes)
        lane->end = MIN(lane->end, trace->end);
}

static void apply_only(const Builder *builder, int64_t scale)
{
    Trace *trace = builder->trace;
    Wide from = (Wide)builder->window.from * scale, to = (Wide)builder->window.to * scale;
    trace->kept = trace_clip(trace, (Time)CLAMP(from, -TIME_LIMIT, TIME_LIMIT),
                             (Time)CLAMP(to, -TIME_LIMIT, TIME_LIMIT));
}

void coverage_finish(Builder *builder, int64_t scale)
{
    Trace *trace = builder->trace;
    trace->whole = (Window){trace->start, trace->end, true};
    builder_apply_cut_window(builder);
    trace->start = MIN(trace->start, trace->whole.from);
    trace->end = MAX(trace->end, trace->whole.to);
    trace->kept = trace->whole;
    if (!trace->partial && builder->stated_end && stops_short(builder)) {
        trace->partial = true;
        problems_add(&trace->problems, PROBLEM_TRUNCATED, builder->next_place,
                     "the records stop at %s, but the header says that the trace lasts until %s",
                     units_time((Wide)builder->latest * scale, trace->decimals).text,
                     units_time(trace->whole.to, trace->decimals).text);
    }
    if (trace->partial)
        end_early(builder, scale);
    else if (builder->stated_end && ends_in_silence(builder))
        trace->silence = (builder->stated_end - last_time(builder)) * scale;
    trace->coverage.window = trace->kept;
    if (builder->window_known)
        apply_only(builder, scale);
}
