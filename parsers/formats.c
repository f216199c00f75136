#include "parsers/format.h"

/* A job's output may hold lines of several kinds, so those that ask the least come last. */
const Format *const FORMATS[] = {&PARAVER, &PAJE,    &GPU_QIN, &MPICH,
                                 &NVBITFI, &SASSIFI, &FRSS,    NULL};
const Writer *const WRITERS[] = {&PARAVER_WRITER, &PAJE_WRITER,         &PJDUMP_WRITER,
                                 &CHROME_WRITER,  &GETFUNCSTACK_WRITER, NULL};

const Format *format_named(const char *name)
{
    const Format *const *format = FORMATS;
    while (*format && strcmp((*format)->name, name) != 0)
        format++;
    return *format;
}

const Format *format_recognise(Text head)
{
    const Format *const *format = FORMATS;
    while (*format && !(*format)->probe(head))
        format++;
    return *format;
}

const Writer *writer_named(const char *name)
{
    const Writer *const *writer = WRITERS;
    while (*writer && strcmp((*writer)->name, name) != 0)
        writer++;
    return *writer;
}

const Writer *writer_for_extension(Text extension)
{
    const Writer *const *writer = WRITERS;
    while (*writer &&
           !((*writer)->extensions[0] && text_is_folded(extension, (*writer)->extensions[0])))
        writer++;
    return *writer;
}
