#include "base/codecs.h"

#include <ctype.h>
#include <unistd.h>

const Codec *const CODECS[] = {&GZIP_CODEC, &ZSTD_CODEC, &XZ_CODEC, NULL};

const Codec *codec_recognise(Text head)
{
    const Codec *const *codec = CODECS;
    while (*codec && !(*codec)->probe(head))
        codec++;
    return *codec;
}

const Codec *codec_for_path(Text path)
{
    const Codec *const *codec = CODECS;
    while (*codec && !path_has_extension(path, (*codec)->extension))
        codec++;
    return *codec;
}

Text codec_stem(Text path)
{
    return codec_for_path(path) ? path_stem(path) : path;
}

static void add_names(Paths *names, Text base, const char *extension, const char *compression,
                      Arena *arena)
{
    /* As in run.pcf.gz, RUN.PCF.GZ and RUN.PCF.gz */
    size_t size = base.size + strlen(extension) + strlen(compression);
    const struct {
        size_t from, to;
    } capitals[] = {{0, 0}, {base.size, size}, {base.size, base.size + strlen(extension)}};
    for (size_t i = 0; i < COUNT(capitals) - !*compression; i++) {
        char *path = (char *)text_format(arena, "%.*s%s%s", WHOLE(base), extension, compression).at;
        for (size_t at = capitals[i].from; at < capitals[i].to; at++)
            path[at] = (char)toupper(path[at]);
        *PUSH(*names) = path;
    }
}

Paths codec_file_names(Text base, const char *extension, Arena *arena)
{
    Paths names = {0};
    add_names(&names, base, extension, "", arena);
    for (const Codec *const *codec = CODECS; *codec; codec++)
        add_names(&names, base, extension, (*codec)->extension, arena);
    return names;
}

Paths codec_find_files(Text base, const char *extension, Arena *arena)
{
    Paths names = codec_file_names(base, extension, arena), found = {0};
    EACH (name, names)
        if (access(*name, F_OK) == 0)
            *PUSH(found) = *name;
    free((void *)names.at);
    return found;
}
