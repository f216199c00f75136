/* An archive's global definitions, as it states them. They refer to each other by ids, which may be
 * sparse and come in any order, so nothing is resolved until all are read. */
#pragma once

#include "base/dict.h"
#include "base/work.h"
#include "parsers/otf2/read/library.h"

typedef enum {
    DEFINED_STRING,
    DEFINED_ATTRIBUTE,
    DEFINED_NODE,
    DEFINED_LOCATION_GROUP,
    DEFINED_LOCATION,
    DEFINED_REGION,
    DEFINED_MPI_GROUP,
    DEFINED_COMMUNICATOR,
    DEFINED_METRIC_MEMBER,
    DEFINED_METRIC, /* a class of members, or an instance of one */
    DEFINED_PARAMETER,
    DEFINED_WINDOW,
    DEFINED_SOURCE_LINE,
    DEFINED_CONTEXT,
    DEFINED_IO_FILE,
    DEFINED_IO_HANDLE,
    DEFINED_KINDS,
} DefinitionKind;

typedef struct {
    uint64_t id;
    OTF2_StringRef name;
    union {
        Text text; /* of a string */
        struct {
            OTF2_StringRef class_name;
        } node;
        struct {
            OTF2_LocationGroupType type;
            OTF2_SystemTreeNodeRef node;
            OTF2_LocationGroupRef creator;
        } location_group;
        struct {
            OTF2_LocationType type;
            OTF2_LocationGroupRef group;
        } location;
        struct {
            OTF2_RegionRole role;
            OTF2_Paradigm paradigm;
            OTF2_StringRef file;
            uint32_t line;
        } region;
        struct {
            const uint64_t *members;
            uint32_t count;
            bool is_self, has_world_ranks;
        } group;
        struct {
            OTF2_GroupRef groups[2]; /* the second is undefined unless it is an intercommunicator */
        } communicator;
        struct {
            OTF2_MetricMode mode;
            OTF2_Type type;
            OTF2_Base base;
            OTF2_StringRef unit;
            int64_t exponent;
        } member;
        struct {
            const OTF2_MetricMemberRef *members;
            uint8_t count;
            OTF2_MetricRef of_class;   /* an instance's; else undefined */
            OTF2_LocationRef recorder; /* the same */
        } metric;
        uint32_t line; /* of a source line, whose name is its file */
        struct {
            OTF2_RegionRef region;
            OTF2_SourceCodeLocationRef line;
            OTF2_CallingContextRef parent;
        } context;
        OTF2_IoFileRef file; /* of a handle */
    };
} Definition;

typedef ARRAY(Definition) DefinitionList;

typedef struct {
    DefinitionList of[DEFINED_KINDS];
    Dict places; /* by kind and id: one more than the place in its list */
    uint64_t clock_rate, clock_origin, clock_length;
    const uint64_t *rank_locations; /* by MPI rank: its first location */
    uint32_t ranks;
    Arena arena;
} Definitions;

/* Reads at most so many. Returns false if the library fails; the earlier ones are kept. */
USE_RESULT bool definitions_read(Definitions *definitions, OTF2_Reader *handle, uint64_t most,
                                 Work *work);
void definitions_free(Definitions *definitions);

/* NULL if there is none. Of two with one id, the first counts. */
static inline const Definition *definitions_find(const Definitions *definitions,
                                                 DefinitionKind kind, uint64_t id)
{
    const uint64_t *place = dict_find(&definitions->places, kind, KEY(id));
    return place ? &definitions->of[kind].at[*place - 1] : NULL;
}

static inline size_t definitions_place(const Definitions *definitions, DefinitionKind kind,
                                       const Definition *definition)
{
    return (size_t)(definition - definitions->of[kind].at);
}

/* Each is empty if it is not defined. */
Text definitions_string(const Definitions *definitions, OTF2_StringRef id);
Text definitions_name(const Definitions *definitions, DefinitionKind kind, uint64_t id);
