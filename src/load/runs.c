#include "load/runs.h"

static void refuse(Builder *builder, const char *first, const char *second, const char *evidence)
{
    if (builder->failed)
        return;
    builder_fail(builder,
                 "%s and %s are not of one run: %s. Name the one to open, or compare the runs "
                 "with: ranklet diff A B",
                 first, second, evidence);
    builder->error.kind = ERROR_TWO_RUNS;
}

void runs_refuse(Builder *builder, const char *first, const char *second, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *evidence = text_vformat(format, arguments);
    va_end(arguments);
    refuse(builder, first, second, evidence);
    free(evidence);
}

void runs_clash(Builder *builder, Place first, Place second, const char *format, ...)
{
    Trace *trace = builder->trace;
    va_list arguments;
    va_start(arguments, format);
    char *evidence = text_vformat(format, arguments);
    va_end(arguments);
    if (place_file(first) == place_file(second))
        problems_add(&trace->problems, PROBLEM_SECOND_RUN, second,
                     "%s, so the file seems to hold more than one run; split it there", evidence);
    else
        refuse(builder, trace->files.at[place_file(first)], trace->files.at[place_file(second)],
               evidence);
    free(evidence);
}
