#include "parsers/otf2/read/producers.h"

#include "parsers/mpi_calls.h"

enum { ANY = UINT8_MAX };

/* The first row that fits holds, and a region that none fits is computing. */
static const struct {
    OTF2_Paradigm paradigm;
    OTF2_RegionRole role;
    RegionMeaning meaning;
} BY_ROLE[] = {
    /* A host that calls a device's runtime launches work or waits for it. */
    {OTF2_PARADIGM_CUDA, ANY},
    {OTF2_PARADIGM_HIP, ANY},
    {OTF2_PARADIGM_OPENCL, ANY},
    {OTF2_PARADIGM_OPENACC, ANY},
    /* Such a region stands for the whole program, or for all between MPI_Init and MPI_Finalize. */
    {ANY, OTF2_REGION_ROLE_ARTIFICIAL, {ROLE_COMPUTE, .is_anywhere = true}},
    {OTF2_PARADIGM_MPI, ANY, {ROLE_MPI}},
    {OTF2_PARADIGM_SHMEM, ANY},
    {OTF2_PARADIGM_GASPI, ANY},
    {OTF2_PARADIGM_MEASUREMENT_SYSTEM, ANY},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_BARRIER, {ROLE_NONE, CONSTRUCT_BARRIER}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_IMPLICIT_BARRIER, {ROLE_NONE, CONSTRUCT_BARRIER}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_TASK_WAIT, {ROLE_NONE, CONSTRUCT_TASK_WAIT}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_ORDERED, {ROLE_NONE, CONSTRUCT_TASK_WAIT}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_TASK, {ROLE_COMPUTE, CONSTRUCT_TASK}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_TASK_UNTIED, {ROLE_COMPUTE, CONSTRUCT_TASK}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_CRITICAL, {ROLE_NONE, CONSTRUCT_LOCK}},
    {OTF2_PARADIGM_OPENMP, OTF2_REGION_ROLE_WRAPPER, {ROLE_NONE, CONSTRUCT_LOCK}},
    {OTF2_PARADIGM_PTHREAD, OTF2_REGION_ROLE_WRAPPER},
    {ANY, OTF2_REGION_ROLE_BARRIER},
    {ANY, OTF2_REGION_ROLE_IMPLICIT_BARRIER},
    {ANY, OTF2_REGION_ROLE_TASK_CREATE},
    {ANY, OTF2_REGION_ROLE_THREAD_CREATE},
    {ANY, OTF2_REGION_ROLE_THREAD_WAIT},
    {ANY, OTF2_REGION_ROLE_FILE_IO},
    {ANY, OTF2_REGION_ROLE_FILE_IO_METADATA},
    {ANY, OTF2_REGION_ROLE_DATA_TRANSFER},
};

/* A name that ends in a star stands for all that begin so. */
typedef struct {
    const char *name;
    RegionMeaning meaning;
} NamedRegion;

static const NamedRegion OF_SCORE_P[] = {
    {"TRACE BUFFER FLUSH"},
    {"MEASUREMENT OFF", {ROLE_UNOBSERVED}},
    {"!$omp target*"},
    {0},
};

static const NamedRegion OF_EZTRACE[] = {
    {"Working", {ROLE_COMPUTE, .is_anywhere = true}},
    {"OpenMP barrier", {ROLE_NONE, CONSTRUCT_BARRIER}},
    {"OpenMP implicit barrier", {ROLE_NONE, CONSTRUCT_BARRIER}},
    {"OpenMP Task wait", {ROLE_NONE, CONSTRUCT_TASK_WAIT}},
    {"OpenMP Task run", {ROLE_COMPUTE, CONSTRUCT_TASK}},
    {"OpenMP Untied  Task run", {ROLE_COMPUTE, CONSTRUCT_TASK}},
    {"OpenMP Set *", {ROLE_NONE, CONSTRUCT_LOCK}},
    {"OpenMP Test *"},
    {"OpenMP Unset *"},
    {"OpenMP Task create"},
    {"OpenMP Untied Task create"},
    {"EZTrace *"},
    {"pthread_*"},
    {"sem_*"},
    {"cuda*"},
    {0},
};

static const NamedRegion *find_named(const NamedRegion *table, Text name)
{
    for (; table->name; table++) {
        size_t size = strcspn(table->name, "*");
        if ((table->name[size] ? name.size >= size : name.size == size) &&
            memcmp(name.at, table->name, size) == 0)
            return table;
    }
    return NULL;
}

static RegionMeaning by_role(const Definition *region, Text name)
{
    (void)name;
    for (size_t i = 0; i < COUNT(BY_ROLE); i++)
        if ((BY_ROLE[i].paradigm == ANY || BY_ROLE[i].paradigm == region->region.paradigm) &&
            (BY_ROLE[i].role == ANY || BY_ROLE[i].role == region->region.role))
            return BY_ROLE[i].meaning;
    return (RegionMeaning){ROLE_COMPUTE};
}

static RegionMeaning of_score_p(const Definition *region, Text name)
{
    const NamedRegion *named = find_named(OF_SCORE_P, name);
    return named ? named->meaning : by_role(region, name);
}

/* It calls every region a function of the user's. */
static RegionMeaning of_eztrace(const Definition *region, Text name)
{
    const NamedRegion *named = find_named(OF_EZTRACE, name);
    return named ? named->meaning : by_role(region, name);
}

/* The last takes every archive that is left. */
static const ArchiveProducer PRODUCERS[] = {
    {.name = "Score-P", .creator = "Score-P", .meaning = of_score_p, .maps_ids = true},
    {.name = "EZTrace",
     .region = "EZTrace finalize",
     .meaning = of_eztrace,
     .encloses_threads = true,
     .after_init = true,
     .lost_halves = "EZTrace does not record what MPI_Irecv and MPI_Sendrecv receive"},
    {.meaning = by_role},
};

static bool defines_region(const Definitions *definitions, const char *name)
{
    EACH (region, definitions->of[DEFINED_REGION])
        if (text_is(definitions_string(definitions, region->name), name))
            return true;
    return false;
}

const ArchiveProducer *producers_recognise(Text creator, const Definitions *definitions)
{
    const ArchiveProducer *producer = PRODUCERS;
    while (producer->name && !(producer->creator ? text_starts(creator, producer->creator)
                                                 : defines_region(definitions, producer->region)))
        producer++;
    return producer;
}

RegionMeaning producers_meaning(const ArchiveProducer *producer, const Definition *region,
                                Text name)
{
    Role call = mpi_calls_role(name);
    return call ? (RegionMeaning){call} : producer->meaning(region, name);
}

Role producers_role_on_device(const Definition *region, Text name)
{
    switch (region->region.role) {
    case OTF2_REGION_ROLE_DATA_TRANSFER:
        return ROLE_COPY;
    case OTF2_REGION_ROLE_ARTIFICIAL: /* as Score-P's "COMPUTE IDLE" */
        return ROLE_IDLE;
    case OTF2_REGION_ROLE_BARRIER:
    case OTF2_REGION_ROLE_IMPLICIT_BARRIER:
        return ROLE_NONE;
    default:
        return text_skip_past(&name, "nccl") && text_find(name, "Kernel") ? ROLE_DEVICE_EXCHANGE
                                                                          : ROLE_COMPUTE;
    }
}
