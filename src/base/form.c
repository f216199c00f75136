#include "base/form.h"

#include "base/codecs.h"
#include "base/escape.h"

typedef struct {
    size_t offset;
    const char *magic, *what;
    const char *command; /* turns it into something that can be read */
    bool unpacks;        /* into files, and not into a pipe */
} Form;

static const Form FORMS[] = {
    {.magic = "BZh", .what = "compressed with bzip2", .command = "bzip2 -dc"},
    {.magic = "\x04\x22\x4d\x18", .what = "compressed with lz4", .command = "lz4 -dc"},
    {.magic = "PK\3\4", .what = "a zip archive", .command = "unzip", .unpacks = true},
    {.magic = "7z\xbc\xaf", .what = "a 7-Zip archive", .command = "7z x", .unpacks = true},
    {.offset = 257,
     .magic = "ustar",
     .what = "a tar archive",
     .command = "tar -xf",
     .unpacks = true},
    {.magic = "\xff\xfe", .what = "saved as UTF-16", .command = "iconv -f UTF-16 -t UTF-8"},
    {.magic = "\xfe\xff", .what = "saved as UTF-16", .command = "iconv -f UTF-16 -t UTF-8"},
};

static const Form CARRIAGE_RETURNS = {.what = "saved with a carriage return alone after each line",
                                      .command = "tr '\\r' '\\n' <"};

static bool refuse(const char *path, const Form *form, Error *error)
{
    Buffer remedy = {0};
    buffer_format(&remedy, "%s it with: %s ", form->unpacks ? "unpack" : "read", form->command);
    escape_shell(&remedy, text_of(path));
    if (!form->unpacks)
        buffer_string(&remedy, " | ranklet -");
    if (!form->unpacks && strcasestr(path, ".prv"))
        buffer_string(&remedy, " (and name its labels with --pcf and --row)");
    error_set(error, ERROR_IO, "%s: the file is %s; %s", path, form->what,
              buffer_terminated(&remedy));
    buffer_free(&remedy);
    return false;
}

static bool refuse_compressed(const char *path, const Codec *codec, Error *error)
{
    if (codec->decoder.begin)
        return FAIL(error, ERROR_IO, "%s: the file is compressed twice; unpack it once first",
                    path);
    Arena arena = {0};
    Form form = {.what = text_format(&arena, "compressed with %s, and this build lacks %s",
                                     codec->name, codec->library)
                             .at,
                 .command = text_format(&arena, "%s -dc", codec->name).at};
    refuse(path, &form, error);
    arena_free(&arena);
    return false;
}

/* The word could stand at that place in a log too, but not among a header's zeros. */
static bool has_form(Text head, const Form *form)
{
    return text_starts(text_after(head, form->offset), form->magic) &&
           (!form->offset || memchr(head.at, 0, form->offset));
}

/* With its anchor, such a file is never opened by itself. */
static bool is_of_archive(const char *path, Text head)
{
    return (text_ends(text_of(path), ".evt") || text_ends(text_of(path), ".def")) &&
           (text_starts(head, "\3B") || text_starts(head, "\3L"));
}

bool form_check(const char *path, Text head, Error *error)
{
    const Codec *codec = codec_recognise(head);
    if (codec)
        return refuse_compressed(path, codec, error);
    for (size_t i = 0; i < COUNT(FORMS); i++)
        if (has_form(head, &FORMS[i]))
            return refuse(path, &FORMS[i], error);
    if (is_of_archive(path, head))
        return FAIL(error, ERROR_IO,
                    "%s: the file is of an OTF2 archive whose anchor NAME.otf2 is missing; a "
                    "tracer writes that last, so the run may have been killed",
                    path);
    if (head.size && memchr(head.at, '\r', head.size - 1) && !memchr(head.at, 0, head.size) &&
        !memchr(head.at, '\n', head.size))
        return refuse(path, &CARRIAGE_RETURNS, error);
    return true;
}
