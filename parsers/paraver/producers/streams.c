#include "parsers/paraver/producers/streams.h"

#include "parsers/paraver/producers/layers.h"
#include "parsers/paraver/producers/signs.h"
#include "parsers/roles.h"

/* CUDA's and HIP's, which only streams have; then those that hosts write too, as they launch. */
static const int64_t KERNEL_TYPES[] = {63000006, 63500006, 63000019, 64200000};
enum { OF_STREAMS_ONLY = 2 };

/* "GPU-D1" of "GPU-D1.S3-uuid". OpenCL names only the kind of device: "OpenCL-GPU-CQ1-host". */
static Text device_in(Text label)
{
    Text rest = label;
    uint64_t number;
    if (text_take(&rest, "OpenCL-") && text_find(rest, "-CQ"))
        return text_between(label.at, text_find(rest, "-CQ"));
    bool named =
        (text_take(&rest, "GPU-D") || text_take(&rest, "CUDA-D") || text_take(&rest, "HIP-D")) &&
        number_take_unsigned(&rest, &number) && (!rest.size || !is_word(rest.at[0]));
    return named ? text_between(label.at, rest.at) : TEXT("");
}

static bool find_by_label(Trace *trace)
{
    bool found = false;
    EACH (lane, trace->lanes) {
        lane->device = trace_name(trace, device_in(trace_text(trace, lane->label)));
        found |= lane->device != NO_NAME;
    }
    return found;
}

/* Without a .row file nothing tells a rank's devices apart, so they count as one. */
static bool find_by_kernels(Trace *trace)
{
    bool found = false;
    for (size_t i = 0; i < OF_STREAMS_ONLY; i++) {
        TypeId kernels = signs_type(trace, KERNEL_TYPES[i]);
        for (LaneId lane = 0; kernels != NO_TYPE && lane < trace->lanes.count; lane++) {
            if (!signs_first_value(trace, lane, kernels, SIZE_MAX))
                continue;
            trace->lanes.at[lane].device = trace_name(trace, TEXT("GPU"));
            found = true;
        }
    }
    if (found)
        trace_add_fact(trace, "GPUs",
                       TEXT("no .row file names the streams, so each rank's count as one device"));
    return found;
}

static void add_kernels(Trace *trace, TypeId type)
{
    layers_add_work(trace, type, "Kernel", true);
    Ids labels = type == NO_TYPE ? (Ids){0} : trace_labels(trace, &trace->types.at[type]);
    EACH (label, labels) {
        Text name = trace_text(trace, *label);
        if (text_skip_past(&name, "nccl") && text_find(name, "Kernel"))
            roles_give(trace, *label, ROLE_DEVICE_EXCHANGE);
    }
    free(labels.at);
}

/* Their numbers change with the producer and its version, so these go by their labels. */
static void add_labelled(Trace *trace, TypeId id)
{
    const Type *type = &trace->types.at[id];
    Text label = trace_text(trace, type->name);
    if (type->kind != KIND_EVENT || !type->used || !type->label_tables.count)
        return;
    if (text_find(label, "NCCL") && text_find(label, "ernel"))
        add_kernels(trace, id);
    else if (text_find(label, "emcpy") || text_find(label, "emory transfer"))
        layers_add(trace, (Layer){id, layers_name(trace, "Memory transfer", ROLE_COPY), true});
}

bool streams_describe(Trace *trace)
{
    if (!find_by_label(trace) && !find_by_kernels(trace))
        return false;
    for (size_t i = 0; i < COUNT(KERNEL_TYPES); i++)
        add_kernels(trace, signs_type(trace, KERNEL_TYPES[i]));
    for (TypeId id = 0; id < trace->types.count; id++)
        add_labelled(trace, id);
    return true;
}
