#include "parsers/otf2/read/definitions.h"

/* The library dictates the callbacks' parameters, and we need only some. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static OTF2_CallbackCode add(Definitions *definitions, DefinitionKind kind, Definition definition)
{
    uint64_t *place = dict_put(&definitions->places, kind, KEY(definition.id));
    if (!*place) {
        *PUSH(definitions->of[kind]) = definition;
        *place = definitions->of[kind].count;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static const void *keep(Definitions *definitions, const void *items, size_t bytes)
{
    return text_keep(&definitions->arena, (Text){bytes ? items : "", bytes}).at;
}

static OTF2_CallbackCode on_clock(void *all, uint64_t rate, uint64_t origin, uint64_t length,
                                  uint64_t date)
{
    Definitions *definitions = all;
    definitions->clock_rate = rate;
    definitions->clock_origin = origin;
    definitions->clock_length = length;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *all, OTF2_StringRef id, const char *string)
{
    Text text = text_keep(&((Definitions *)all)->arena, text_of(string));
    return add(all, DEFINED_STRING, (Definition){id, .text = text});
}

static OTF2_CallbackCode on_attribute(void *all, OTF2_AttributeRef id, OTF2_StringRef name,
                                      OTF2_StringRef description, OTF2_Type type)
{
    return add(all, DEFINED_ATTRIBUTE, (Definition){id, name});
}

static OTF2_CallbackCode on_node(void *all, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef class_name, OTF2_SystemTreeNodeRef parent)
{
    return add(all, DEFINED_NODE, (Definition){id, name, .node = {class_name}});
}

static OTF2_CallbackCode on_location_group(void *all, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                           OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                           OTF2_LocationGroupRef creator)
{
    return add(all, DEFINED_LOCATION_GROUP,
               (Definition){id, name, .location_group = {type, node, creator}});
}

static OTF2_CallbackCode on_location(void *all, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef group)
{
    return add(all, DEFINED_LOCATION, (Definition){id, name, .location = {type, group}});
}

static OTF2_CallbackCode on_region(void *all, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef symbol, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                   uint32_t last_line)
{
    return add(all, DEFINED_REGION, (Definition){id, name, .region = {role, paradigm, file, line}});
}

/* Only MPI's groups are kept, since EZTrace gives their ids to others too. */
static OTF2_CallbackCode on_group(void *all, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    Definitions *definitions = all;
    if (paradigm != OTF2_PARADIGM_MPI)
        return OTF2_CALLBACK_SUCCESS;
    const uint64_t *kept = keep(definitions, members, count * sizeof *members);
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS && !definitions->ranks) {
        definitions->rank_locations = kept;
        definitions->ranks = count;
    }
    if (type != OTF2_GROUP_TYPE_COMM_GROUP && type != OTF2_GROUP_TYPE_COMM_SELF)
        return OTF2_CALLBACK_SUCCESS;
    return add(all, DEFINED_MPI_GROUP,
               (Definition){id, name,
                            .group = {kept, count, type == OTF2_GROUP_TYPE_COMM_SELF,
                                      flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS}});
}

static OTF2_CallbackCode on_intercommunicator(void *all, OTF2_CommRef id, OTF2_StringRef name,
                                              OTF2_GroupRef first, OTF2_GroupRef second,
                                              OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return add(all, DEFINED_COMMUNICATOR,
               (Definition){id, name, .communicator = {{first, second}}});
}

static OTF2_CallbackCode on_communicator(void *all, OTF2_CommRef id, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    return on_intercommunicator(all, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_metric_member(void *all, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                          OTF2_StringRef description, OTF2_MetricType source,
                                          OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                          int64_t exponent, OTF2_StringRef unit)
{
    return add(all, DEFINED_METRIC_MEMBER,
               (Definition){id, name, .member = {mode, type, base, unit, exponent}});
}

static OTF2_CallbackCode on_metric_class(void *all, OTF2_MetricRef id, uint8_t count,
                                         const OTF2_MetricMemberRef *members,
                                         OTF2_MetricOccurrence occurrence, OTF2_RecorderKind kind)
{
    return add(all, DEFINED_METRIC,
               (Definition){id, .metric = {keep(all, members, count * sizeof *members), count,
                                           OTF2_UNDEFINED_METRIC, OTF2_UNDEFINED_LOCATION}});
}

static OTF2_CallbackCode on_metric_instance(void *all, OTF2_MetricRef id, OTF2_MetricRef of_class,
                                            OTF2_LocationRef recorder, OTF2_MetricScope kind,
                                            uint64_t scope)
{
    return add(all, DEFINED_METRIC, (Definition){id, .metric = {NULL, 0, of_class, recorder}});
}

static OTF2_CallbackCode on_parameter(void *all, OTF2_ParameterRef id, OTF2_StringRef name,
                                      OTF2_ParameterType type)
{
    return add(all, DEFINED_PARAMETER, (Definition){id, name});
}

static OTF2_CallbackCode on_window(void *all, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef communicator, OTF2_RmaWinFlag flags)
{
    return add(all, DEFINED_WINDOW, (Definition){id, name});
}

static OTF2_CallbackCode on_source_line(void *all, OTF2_SourceCodeLocationRef id,
                                        OTF2_StringRef file, uint32_t line)
{
    return add(all, DEFINED_SOURCE_LINE, (Definition){id, file, .line = line});
}

static OTF2_CallbackCode on_context(void *all, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef line, OTF2_CallingContextRef parent)
{
    return add(all, DEFINED_CONTEXT, (Definition){id, .context = {region, line, parent}});
}

static OTF2_CallbackCode on_io_file(void *all, OTF2_IoFileRef id, OTF2_StringRef name,
                                    OTF2_SystemTreeNodeRef scope)
{
    return add(all, DEFINED_IO_FILE, (Definition){id, name});
}

static OTF2_CallbackCode on_io_handle(void *all, OTF2_IoHandleRef id, OTF2_StringRef name,
                                      OTF2_IoFileRef file, OTF2_IoParadigmRef paradigm,
                                      OTF2_IoHandleFlag flags, OTF2_CommRef communicator,
                                      OTF2_IoHandleRef parent)
{
    return add(all, DEFINED_IO_HANDLE, (Definition){id, name, .file = file});
}

/* NOLINTEND(misc-unused-parameters) */

static OTF2_GlobalDefReaderCallbacks *new_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *all = OTF2_GlobalDefReaderCallbacks_New();
    if (!all)
        memory_exhausted();
#define ON(record, callback) OTF2_GlobalDefReaderCallbacks_Set##record##Callback(all, callback)
    ON(ClockProperties, on_clock);
    ON(String, on_string);
    ON(Attribute, on_attribute);
    ON(SystemTreeNode, on_node);
    ON(LocationGroup, on_location_group);
    ON(Location, on_location);
    ON(Region, on_region);
    ON(Group, on_group);
    ON(Comm, on_communicator);
    ON(InterComm, on_intercommunicator);
    ON(MetricMember, on_metric_member);
    ON(MetricClass, on_metric_class);
    ON(MetricInstance, on_metric_instance);
    ON(Parameter, on_parameter);
    ON(RmaWin, on_window);
    ON(SourceCodeLocation, on_source_line);
    ON(CallingContext, on_context);
    ON(IoRegularFile, on_io_file);
    ON(IoDirectory, on_io_file);
    ON(IoHandle, on_io_handle);
#undef ON
    return all;
}

bool definitions_read(Definitions *definitions, OTF2_Reader *handle, uint64_t most, Work *work)
{
    enum { AT_ONCE = 4096 };
    OTF2_GlobalDefReader *file = most ? OTF2_Reader_GetGlobalDefReader(handle) : NULL;
    if (!file)
        return false;
    OTF2_GlobalDefReaderCallbacks *callbacks = new_callbacks();
    OTF2_ErrorCode status =
        OTF2_Reader_RegisterGlobalDefCallbacks(handle, file, callbacks, definitions);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    for (uint64_t read = AT_ONCE; !status && most && read == AT_ONCE && !work_stopped(work);
         most -= read)
        status = OTF2_Reader_ReadGlobalDefinitions(handle, file, MIN(most, AT_ONCE), &read);
    return status == OTF2_SUCCESS;
}

void definitions_free(Definitions *definitions)
{
    for (DefinitionKind kind = 0; kind < DEFINED_KINDS; kind++)
        free(definitions->of[kind].at);
    dict_free(&definitions->places);
    arena_free(&definitions->arena);
}

Text definitions_string(const Definitions *definitions, OTF2_StringRef id)
{
    const Definition *string = definitions_find(definitions, DEFINED_STRING, id);
    return string ? string->text : TEXT("");
}

Text definitions_name(const Definitions *definitions, DefinitionKind kind, uint64_t id)
{
    const Definition *named = definitions_find(definitions, kind, id);
    return named ? definitions_string(definitions, named->name) : TEXT("");
}
