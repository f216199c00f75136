/* Writes Paraver. A Paraver trace is cut, and any other is translated. */
#include "parsers/paraver/write/cut.h"
#include "parsers/paraver/write/solos.h"
#include "parsers/paraver/write/translation.h"
#include "parsers/write/extract.h"

static Ids needs(const Trace *trace)
{
    if (is_format(trace, &PARAVER))
        return solos_types(trace);
    Ids types = extract_needs(trace);
    if (extract_pooled_stack(trace) != NO_TYPE)
        *PUSH(types) = extract_pooled_stack(trace);
    return types;
}

static void write_paraver(const WriteRequest *request, Output *outputs)
{
    if (is_format(request->trace, &PARAVER))
        cut_write(request, outputs);
    else
        translation_write(request, outputs);
}

const Writer PARAVER_WRITER = {
    .name = "paraver",
    .extensions = {".prv", ".pcf", ".row"},
    .needs = needs,
    .write = write_paraver,
};
