#include "parsers/paraver/files.h"

#include "base/codecs.h"

static Text base_of(const char *path)
{
    static const char *const OWN[] = {".prv", ".pcf", ".row"};
    Text base = codec_stem(text_of(path));
    bool has_own = false;
    for (size_t i = 0; i < COUNT(OWN); i++)
        has_own |= path_has_extension(base, OWN[i]);
    return has_own ? path_stem(base) : base;
}

const char *paraver_sibling(const char *path, const char *extension, Arena *arena)
{
    Paths found = codec_find_files(base_of(path), extension, arena);
    const char *first = found.count ? found.at[0] : NULL;
    free((void *)found.at);
    return first;
}

void paraver_watch_siblings(Trace *trace, const char *path, const char *extension)
{
    Paths names = codec_file_names(base_of(path), extension, &trace->arena);
    EACH (name, names)
        trace_watch(trace, *name);
    free((void *)names.at);
}

const char *paraver_main_file(const char *path, Arena *arena)
{
    Text base = codec_stem(text_of(path));
    if (!path_has_extension(base, ".pcf") && !path_has_extension(base, ".row"))
        return NULL;
    const char *trace = paraver_sibling(path, ".prv", arena);
    return trace ? trace : text_format(arena, "%.*s.prv", WHOLE(path_stem(base))).at;
}
