/* The lists of formats and of writers. */
#include "parsers/format.h"

/* One line for each format: its Format, and its name again for the help. */
/* clang-format off */
#define EACH_FORMAT(FIRST, NEXT) \
    FIRST(PARAVER, "paraver") \
    NEXT(PAJE, "paje") \
    NEXT(OTF2, "otf2") \
    NEXT(CHROME, "chrome") \
    NEXT(MPICH, "mpich") \
    NEXT(FRSS, "frss") \
    NEXT(GPU_QIN, "gpu-qin") \
    NEXT(NVBITFI, "nvbitfi") \
    NEXT(SASSIFI, "sassifi")
/* clang-format on */

#define DECLARATION(format, name) extern const Format format;
#define ADDRESS(format, name) &(format),
#define NAME(format, name) name
#define BLANK_AND_NAME(format, name) " " name

EACH_FORMAT(DECLARATION, DECLARATION)
const Format *const FORMATS[] = {EACH_FORMAT(ADDRESS, ADDRESS) NULL};
const char FORMAT_NAMES[] = EACH_FORMAT(NAME, BLANK_AND_NAME);

const Writer *const WRITERS[] = {&PARAVER_WRITER, &PAJE_WRITER,         &PJDUMP_WRITER,
                                 &CHROME_WRITER,  &GETFUNCSTACK_WRITER, NULL};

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
