#include "views/report.h"

#include <stdio.h>

ReportLine *report_add(Report *report, LineKind kind, const char *label, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    *PUSH(report->lines) = (ReportLine){
        .kind = kind, .label = text_of(label), .text = text_keep(&report->arena, text_of(text))};
    return &LAST(report->lines);
}

void report_free(Report *report)
{
    free(report->lines.at);
    arena_free(&report->arena);
    *report = (Report){0};
}
