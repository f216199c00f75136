#include "parsers/otf2/read/metrics.h"

#include "base/varint.h"
#include "parsers/otf2/read/event_types.h"

#include <math.h>

static Meaning meaning_of(OTF2_MetricMode mode)
{
    if (mode == OTF2_METRIC_ACCUMULATED_START || mode == OTF2_METRIC_ACCUMULATED_POINT)
        return MEANING_TOTAL;
    return mode == OTF2_METRIC_ACCUMULATED_LAST ? MEANING_OWN_INCREASE : MEANING_READING;
}

static Metric make_metric(Archive *archive, const Definition *defined, Text name)
{
    enum { MOST_DECIMALS = 18 };
    Trace *trace = archive->trace;
    int64_t exponent = defined->member.exponent;
    bool is_decimal = defined->member.base == OTF2_BASE_DECIMAL;
    Metric metric = {.is_real =
                         defined->member.type == OTF2_TYPE_DOUBLE ||
                         (exponent && (!is_decimal || exponent > 0 || exponent < -MOST_DECIMALS)),
                     .factor = pow(is_decimal ? 10 : 2, (double)exponent)};
    metric.events = metric.is_real ? (EventType){trace_add_type(trace, KIND_COUNTER, name)}
                                   : event_types_add(trace, name, "");
    Type *type = &trace->types.at[metric.events.type];
    type->real = metric.is_real;
    type->precision = metric.is_real ? 0 : (int)-exponent;
    type->meaning = metric.is_real ? MEANING_VALUE : meaning_of(defined->member.mode);
    if (text_is_folded(archive_string(archive, defined->member.unit), "bytes"))
        type->dimension = DIMENSION_SIZE;
    return metric;
}

static const Metric *find_member(const Archive *archive, OTF2_MetricMemberRef id)
{
    const Definition *defined = archive_find(archive, DEFINED_METRIC_MEMBER, id);
    return defined ? &archive->metrics[archive_place(archive, DEFINED_METRIC_MEMBER, defined)]
                   : NULL;
}

static uint32_t shape_of(const Archive *archive, const Definition *of_class)
{
    uint32_t shape[UINT8_MAX];
    for (size_t i = 0; i < of_class->metric.count; i++) {
        const Metric *metric = find_member(archive, of_class->metric.members[i]);
        if (!metric || metric->is_real)
            return 0;
        shape[i] = 2 * metric->events.type;
    }
    return of_class->metric.count ? trace_list(archive->trace, shape, of_class->metric.count) : 0;
}

/* Members of one name are one counter. */
void metrics_begin(Archive *archive)
{
    const DefinitionList *members = &archive->definitions.of[DEFINED_METRIC_MEMBER],
                         *classes = &archive->definitions.of[DEFINED_METRIC];
    Dict first = {0};
    archive->metrics = archive_array(archive, members->count, sizeof(Metric));
    for (size_t place = 0; place < members->count; place++) {
        Text name = archive_string(archive, members->at[place].name);
        uint64_t *known = dict_put(&first, 0, name);
        archive->metrics[place] =
            *known ? archive->metrics[*known - 1]
                   : make_metric(archive, &members->at[place], name.size ? name : TEXT("Metric"));
        *known = place + 1;
    }
    dict_free(&first);
    archive->metric_shapes = archive_array(archive, classes->count, sizeof(uint32_t));
    for (size_t place = 0; place < classes->count; place++)
        archive->metric_shapes[place] = shape_of(archive, &classes->at[place]);
}

static void see_value(Visit *visit, TypeId type, uint64_t value)
{
    uint64_t *last = dict_put(&visit->totals, 0, KEY(type));
    flag_raise(&visit->archive->used_types[type]);
    if (value < *last)
        flag_raise(&visit->archive->decreases[type]);
    *last = value;
}

static bool is_negative(OTF2_Type type, OTF2_MetricValue value)
{
    return type == OTF2_TYPE_INT64 && value.signed_int < 0;
}

static void add_alone(Visit *visit, const Metric *metric, OTF2_Type type, OTF2_MetricValue value)
{
    TypeId id = metric ? metric->events.type : NO_TYPE;
    double real = type == OTF2_TYPE_DOUBLE  ? value.floating_point
                  : type == OTF2_TYPE_INT64 ? (double)value.signed_int
                                            : (double)value.unsigned_int;
    if (!metric || (!metric->is_real && type == OTF2_TYPE_DOUBLE)) {
        visit_problem(visit, PROBLEM_DEFINITION, "a value does not fit its metric's definition");
    } else if (!metric->is_real) {
        see_value(visit, id, value.unsigned_int);
        if (is_negative(type, value))
            flag_raise(&visit->archive->decreases[id]);
        event_types_open(visit, &metric->events, value.unsigned_int);
        event_types_close(visit, visit->now, metric->events.shapes[is_negative(type, value)], 1,
                          NULL);
    } else if (isfinite(real * metric->factor)) {
        visit_change(visit, id, OP_SET, real_bits(real * metric->factor), 0, TEXT(""));
    }
}

static OTF2_CallbackCode on_metric(EVENT_HEAD, OTF2_MetricRef id, uint8_t count,
                                   const OTF2_Type *types, const OTF2_MetricValue *values)
{
    BEGIN_EVENT();
    const Archive *archive = visit->archive;
    const Definition *defined = archive_find(archive, DEFINED_METRIC, id);
    if (defined && defined->metric.of_class != OTF2_UNDEFINED_METRIC)
        defined = archive_find(archive, DEFINED_METRIC, defined->metric.of_class);
    if (!defined || defined->metric.count != count) {
        visit_problem(visit, PROBLEM_DEFINITION, "metric %u is not defined with %u values", id,
                      count);
        return OTF2_CALLBACK_SUCCESS;
    }
    uint32_t shape = archive->metric_shapes[archive_place(archive, DEFINED_METRIC, defined)];
    for (size_t i = 0; i < count; i++)
        shape = types[i] == OTF2_TYPE_DOUBLE || is_negative(types[i], values[i]) ? 0 : shape;
    visit->bytes.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (shape) {
            see_value(visit, archive->trace->lists.at[shape].at[i] / 2, values[i].unsigned_int);
            varint_add(&visit->bytes, values[i].unsigned_int);
        } else {
            add_alone(visit, find_member(archive, defined->metric.members[i]), types[i], values[i]);
        }
    }
    if (shape)
        event_types_close(visit, visit->now, shape, count, NULL);
    return OTF2_CALLBACK_SUCCESS;
}

void metrics_listen(OTF2_EvtReaderCallbacks *callbacks)
{
    ON_EVENT(callbacks, Metric, on_metric);
}

static void add_counter(Trace *trace, TypeId source)
{
    trace_add_type(trace, KIND_COUNTER, trace_text(trace, trace->types.at[source].name));
    const Type *events = &trace->types.at[source];
    Type *counter = &LAST(trace->types);
    counter->origin = ORIGIN_EVENTS;
    counter->source = source;
    counter->meaning = meaning_of_counter(events->meaning);
    counter->precision = events->precision;
    counter->dimension = events->dimension;
    counter->used = true;
}

/* A metric's mode can be wrong. One that is said to add up, and yet falls, is a level. */
void metrics_end(Archive *archive)
{
    Trace *trace = archive->trace;
    size_t mistaken = 0;
    for (TypeId id = 0, count = (TypeId)trace->types.count; id < count; id++) {
        Type *type = &trace->types.at[id];
        if (type->kind != KIND_EVENT || !type->used ||
            (type->meaning != MEANING_READING &&
             meaning_of_counter(type->meaning) != MEANING_INCREASE))
            continue;
        if (type->meaning == MEANING_TOTAL && archive->decreases[id]) {
            type->meaning = MEANING_READING;
            mistaken++;
        }
        add_counter(trace, id);
    }
    if (mistaken)
        trace_add_fact(
            trace, "Metrics",
            text_format(&archive->arena,
                        "%zu declared as running totals fall at times, and are read as levels",
                        mistaken));
}
