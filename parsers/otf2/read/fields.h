/* Spells the attributes and operands of records as extra fields; see trace/extras.h. */
#pragma once

#include "parsers/otf2/read/visit.h"

/* A list of fields, from their names between blanks; 0 for none. */
uint32_t fields_list(Trace *trace, const char *names);
void fields_begin(Archive *archive);
/* Makes a column of each field that some record has. */
void fields_end(const Archive *archive);

/* One value for each field of the list must follow. */
void fields_open(const Archive *archive, TypeKind kind, uint32_t list, Buffer *bytes);
void fields_add_number(Buffer *bytes, Wide number);
void fields_add_attributes(Visit *visit, TypeKind kind, const OTF2_AttributeList *attributes,
                           Buffer *bytes);

static inline bool fields_has_attributes(const Visit *visit, const OTF2_AttributeList *attributes)
{
    return visit->has_attributes && OTF2_AttributeList_GetNumberOfElements(attributes);
}
