#include "ui/cli/file_format.h"

#include "base/path.h"
#include "index/index_file.h"

#define FIGURE "write .svg, which rsvg-convert or Inkscape turns into that"
#define TABLE "write .csv, .tsv, .json or .md, and convert that"

/* Extensions that promise what we do not write. Any other that we do not know may hold anything. */
static const struct {
    const char *extensions, *remedy;
} FOREIGN[] = {
    {".pdf .png .jpg .jpeg .gif .bmp .tif .tiff .webp .ps .eps .emf .svgz", FIGURE},
    {".tex .html .htm .xml .rst .rtf .doc .docx .odt .ppt .pptx .xls .xlsx .ods", TABLE},
    {".yaml .yml .toml .jsonl .ndjson .parquet .arrow .feather .h5 .hdf5 .nc .npy .npz", TABLE},
    {".mat .pkl .rds .db .sqlite .sqlite3 .sql", TABLE},
    {".zip .tar .tgz .7z .bz2 .lz4 .lzma", "to compress, end the name with .gz, .zst or .xz"},
    {".otf .otf2 .pftrace .cubex .slog2 .dim", "traces are written as .prv, .paje or .json"},
    {".pcf .row", "name the .prv, and its companions are written beside it"},
    {INDEX_EXTENSION, "only ranklet index makes an index"},
};

FileFormat file_format_choose(const char *name, const char *path, bool converts)
{
    if (name)
        return (FileFormat){export_named(name), writer_named(name)};
    Text extension = path_extension(codec_stem(text_of(path)));
    const Writer *writer = writer_for_extension(extension);
    const ExportFormat *format = converts && writer ? NULL : export_for_extension(extension);
    return (FileFormat){format || writer ? format : EXPORT_FORMATS, format ? NULL : writer};
}

const char *file_format_name(FileFormat format)
{
    return format.writer ? format.writer->name : format.exporter->name;
}

static const char *remedy_for(Text extension)
{
    for (size_t i = 0; i < COUNT(FOREIGN); i++)
        for (Text rest = text_of(FOREIGN[i].extensions); rest.size;) {
            Text known = text_word(&rest);
            if (known.size == extension.size && !strncasecmp(known.at, extension.at, known.size))
                return FOREIGN[i].remedy;
        }
    return NULL;
}

/* Every format is text, and pj_dump's rows are CSV. */
static bool may_hold(FileFormat named, FileFormat format)
{
    return named.exporter == EXPORT_FORMATS ||
           (format.exporter && named.exporter == format.exporter) ||
           (format.writer && named.writer == format.writer) ||
           (format.writer == &PJDUMP_WRITER && named.exporter == export_named("csv"));
}

bool file_format_check_path(FileFormat format, const char *path, Error *error)
{
    Text extension = path_extension(codec_stem(text_of(path)));
    const char *remedy = remedy_for(extension);
    if (remedy)
        return FAIL(error, ERROR_USAGE, "%s: ranklet does not write %.*s files; %s", path,
                    WHOLE(extension), remedy);
    FileFormat named = file_format_choose(NULL, path, format.writer != NULL);
    return may_hold(named, format) ||
           FAIL(error, ERROR_USAGE, "%s: the name says %s, but the content would be %s; change one",
                path, file_format_name(named), file_format_name(format));
}
