#include "parsers/otf2/read/fields.h"

#include "base/varint.h"
#include "trace/call_size.h"

uint32_t fields_list(Trace *trace, const char *names)
{
    Ids fields = {0};
    for (Text rest = text_of(names); rest.size;)
        *PUSH(fields) = trace_name(trace, text_word(&rest));
    uint32_t list = fields.count ? trace_list(trace, fields.at, fields.count) : 0;
    free(fields.at);
    return list;
}

void fields_begin(Archive *archive)
{
    Trace *trace = archive->trace;
    const DefinitionList *defined = &archive->definitions.of[DEFINED_ATTRIBUTE];
    archive->collective_fields[false] = fields_list(trace, SENT_FIELD " " RECEIVED_FIELD);
    archive->collective_fields[true] = fields_list(trace, "root " SENT_FIELD " " RECEIVED_FIELD);
    archive->transfer_fields = fields_list(trace, "bytes");
    archive->attributes = archive_array(archive, defined->count, sizeof(uint32_t));
    for (size_t place = 0; place < defined->count; place++) {
        Text text = archive_string(archive, defined->at[place].name);
        Name name = trace_name(trace, text.size ? text : TEXT("attribute"));
        archive->attributes[place] = trace_list(trace, &name, 1);
    }
}

void fields_end(const Archive *archive)
{
    Trace *trace = archive->trace;
    for (TypeKind kind = KIND_STATE; kind <= KIND_EVENT; kind++)
        for (size_t id = 0; id < trace->lists.count; id++)
            for (size_t i = 0; archive->used_fields[kind][id] && i < trace->lists.at[id].count; i++)
                trace_add_field(trace, kind, trace->lists.at[id].at[i]);
}

void fields_open(const Archive *archive, TypeKind kind, uint32_t list, Buffer *bytes)
{
    flag_raise(&archive->used_fields[kind][list]);
    varint_add(bytes, list);
}

/* For a short value, whose length takes one byte and is known only once it is spelled. */
static size_t begin_short(Buffer *bytes)
{
    buffer_byte(bytes, 0);
    return bytes->count;
}

static void end_short(Buffer *bytes, size_t start)
{
    char length[VARINT_ROOM];
    varint_put(length, bytes->count - start);
    bytes->at[start - 1] = length[0];
}

void fields_add_number(Buffer *bytes, Wide number)
{
    size_t start = begin_short(bytes);
    number_add(bytes, number);
    end_short(bytes, start);
}

static void add_real(Buffer *bytes, double number)
{
    Buffer text = {0};
    number_add_real(&text, number);
    varint_add_text(bytes, buffer_text(&text));
    buffer_free(&text);
}

/* By its name, or else by its id. */
static void add_reference(const Archive *archive, DefinitionKind kind, uint64_t id, Buffer *bytes)
{
    const Definition *defined = archive_find(archive, kind, id);
    Text name = defined ? archive_string(archive, defined->name) : TEXT("");
    if (!name.size) {
        fields_add_number(bytes, id);
    } else if (kind != DEFINED_SOURCE_LINE) {
        varint_add_text(bytes, name);
    } else {
        Buffer place = {0};
        buffer_format(&place, "%.*s:%u", WHOLE(name), defined->line);
        varint_add_text(bytes, buffer_text(&place));
        buffer_free(&place);
    }
}

static Wide number_of(OTF2_Type type, OTF2_AttributeValue value)
{
    const Wide numbers[] = {[OTF2_TYPE_UINT8] = value.uint8,   [OTF2_TYPE_UINT16] = value.uint16,
                            [OTF2_TYPE_UINT32] = value.uint32, [OTF2_TYPE_UINT64] = value.uint64,
                            [OTF2_TYPE_INT8] = value.int8,     [OTF2_TYPE_INT16] = value.int16,
                            [OTF2_TYPE_INT32] = value.int32,   [OTF2_TYPE_INT64] = value.int64};
    return type < COUNT(numbers) ? numbers[type] : value.uint32;
}

static void add_value(const Archive *archive, OTF2_Type type, OTF2_AttributeValue value,
                      Buffer *bytes)
{
    static const DefinitionKind NAMED[] = {
        [OTF2_TYPE_REGION] = DEFINED_REGION,
        [OTF2_TYPE_COMM] = DEFINED_COMMUNICATOR,
        [OTF2_TYPE_PARAMETER] = DEFINED_PARAMETER,
        [OTF2_TYPE_RMA_WIN] = DEFINED_WINDOW,
        [OTF2_TYPE_SOURCE_CODE_LOCATION] = DEFINED_SOURCE_LINE,
        [OTF2_TYPE_IO_FILE] = DEFINED_IO_FILE,
        [OTF2_TYPE_IO_HANDLE] = DEFINED_IO_HANDLE,
        [OTF2_TYPE_LOCATION_GROUP] = DEFINED_LOCATION_GROUP,
    };
    if (type == OTF2_TYPE_FLOAT || type == OTF2_TYPE_DOUBLE)
        add_real(bytes, type == OTF2_TYPE_FLOAT ? value.float32 : value.float64);
    else if (type == OTF2_TYPE_STRING)
        varint_add_text(bytes, archive_string(archive, value.stringRef));
    else if (type == OTF2_TYPE_LOCATION)
        add_reference(archive, DEFINED_LOCATION, value.locationRef, bytes);
    else if (type < COUNT(NAMED) && NAMED[type])
        add_reference(archive, NAMED[type], value.uint32, bytes);
    else
        fields_add_number(bytes, number_of(type, value));
}

void fields_add_attributes(Visit *visit, TypeKind kind, const OTF2_AttributeList *attributes,
                           Buffer *bytes)
{
    const Archive *archive = visit->archive;
    uint32_t count = OTF2_AttributeList_GetNumberOfElements(attributes);
    for (uint32_t i = 0; i < count; i++) {
        OTF2_AttributeRef id;
        OTF2_Type type;
        OTF2_AttributeValue value;
        const Definition *defined =
            OTF2_AttributeList_GetAttributeByIndex(attributes, i, &id, &type, &value)
                ? NULL
                : archive_find(archive, DEFINED_ATTRIBUTE, id);
        if (!defined) {
            visit_problem(visit, PROBLEM_DEFINITION, "one of its attributes is not defined");
            continue;
        }
        fields_open(archive, kind,
                    archive->attributes[archive_place(archive, DEFINED_ATTRIBUTE, defined)], bytes);
        add_value(archive, type, value, bytes);
    }
}
