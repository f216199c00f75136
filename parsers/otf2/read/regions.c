#include "parsers/otf2/read/regions.h"

#include "parsers/roles.h"

/* A function is part of the computing between two calls, and no task of its own. */
static void give_role(Trace *trace, Name name, Role role)
{
    roles_give(trace, name, role);
    trace->names.list.at[name].is_task = false;
}

Name regions_add_name(Trace *trace, const char *text, Role role)
{
    Name name = trace_name(trace, text_of(text));
    give_role(trace, name, role);
    return name;
}

static Region make_region(const Archive *archive, const Definition *defined)
{
    Trace *trace = archive->trace;
    Text text = archive_string(archive, defined->name),
         file = archive_string(archive, defined->region.file);
    Name name = text.size ? trace_name(trace, text)
                          : trace_name_format(trace, "Region %lu", (unsigned long)defined->id);
    RegionMeaning meaning = producers_meaning(archive->producer, defined, text);
    if (!trace_role(trace, name))
        give_role(trace, name, meaning.role);
    trace->names.list.at[name].is_unknown |= meaning.is_anywhere;
    /* Without a line, the file is only a word such as "MPI". */
    return (Region){.name = name,
                    .site = file.size && defined->region.line
                                ? trace_site(trace, file, defined->region.line)
                                : 0,
                    .place = (uint32_t)archive_place(archive, DEFINED_REGION, defined),
                    .construct = (uint8_t)meaning.construct,
                    .is_mpi = meaning.role >= ROLE_MPI,
                    .is_openmp = defined->region.paradigm == OTF2_PARADIGM_OPENMP,
                    .is_defined = true};
}

void regions_begin(Archive *archive)
{
    enum { SPARE_IDS = 1024 };
    const DefinitionList *defined = &archive->definitions.of[DEFINED_REGION];
    archive->regions = archive_array(archive, defined->count, sizeof(Region));
    archive->run_on_device = archive_array(archive, defined->count + 1, sizeof(atomic_bool));
    archive->undefined_region = (Region){.name = trace_name(archive->trace, TEXT("(undefined)")),
                                         .place = (uint32_t)defined->count};
    for (size_t place = 0; place < defined->count; place++) {
        uint64_t id = defined->at[place].id;
        archive->regions[place] = make_region(archive, &defined->at[place]);
        while (id < 2 * defined->count + SPARE_IDS && archive->by_id.count <= id)
            *PUSH(archive->by_id) = archive->undefined_region;
        if (id < archive->by_id.count)
            archive->by_id.at[id] = archive->regions[place];
    }
}

void regions_end(const Archive *archive)
{
    Trace *trace = archive->trace;
    const DefinitionList *defined = &archive->definitions.of[DEFINED_REGION];
    for (size_t place = 0; place < defined->count; place++) {
        Name name = archive->regions[place].name;
        if (archive->run_on_device[place] && !archive->regions[place].is_mpi)
            roles_give(trace, name,
                       producers_role_on_device(&defined->at[place], trace_text(trace, name)));
    }
}

const Region *regions_find_sparse(const Archive *archive, OTF2_RegionRef id)
{
    const Definition *defined = archive_find(archive, DEFINED_REGION, id);
    return defined ? &archive->regions[archive_place(archive, DEFINED_REGION, defined)]
                   : &archive->undefined_region;
}
