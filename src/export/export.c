#include "export/export.h"

#include "base/escape.h"
#include "export/grain.h"
#include "export/page.h"
#include "export/paint.h"
#include "export/print_pixels.h"
#include "export/prose.h"
#include "export/rows.h"
#include "views/palette.h"
#include "views/part.h"

enum { LEGEND_ROWS = 6, NOTE_ROWS = 4, WIDEST_REPORT = 160 };

static void print_caption(const Export *export, const Picture *picture)
{
    Canvas canvas = {0};
    Display display = export->display;
    display.height = 1;
    canvas_reset(&canvas, display);
    paint_caption(&canvas, 0, picture);
    canvas_print(&canvas, &export->output->pending);
    canvas_free(&canvas);
}

static void print_picture(const Export *export, const Picture *picture)
{
    Canvas canvas = {0};
    Display display = export->display;
    if (export->table)
        print_caption(export, picture);
    size_t rows = paint_band_row(picture, picture->bands.count);
    display.height = 1 + rows + LEGEND_ROWS + NOTE_ROWS;
    canvas_reset(&canvas, display);
    paint_axis(&canvas, 0, picture);
    paint_bands(&canvas, 1, rows, picture);
    rows += 1 + paint_legend(&canvas, 1 + rows, LEGEND_ROWS, picture);
    rows += picture->note.size
                ? prose_wrap(&canvas, 1, rows, display.height, picture->note, WITH(DIM))
                : 0;
    canvas.display.height = MIN(rows, display.height);
    if (canvas.plot.width)
        print_pixels(&canvas, export->screen_rows, &export->output->pending);
    else
        canvas_print(&canvas, &export->output->pending);
    canvas_free(&canvas);
}

static bool make_picture(const Export *export, Picture *picture)
{
    bool made =
        grain_make_picture(export->view, export->scope, export->table, export->display, picture);
    Text warning = part_warning(export->scope->trace, &picture->arena);
    if (warning.size && !text_find(picture->note, warning.at))
        picture->note = text_format(&picture->arena, "%s %.*s", warning.at, WHOLE(picture->note));
    return made;
}

static bool write_picture(const Export *export)
{
    Display display = export->display;
    Picture picture = {.width = display.width, .height = display.height, .focus = NO_LANE};
    bool made = make_picture(export, &picture);
    if (made)
        print_picture(export, &picture);
    picture_free(&picture);
    return made;
}

static void print_report(const Export *export, const Report *report)
{
    Canvas canvas = {0};
    Display display = export->display;
    if (display.colours)
        palette_update(export->scope->trace, export->scope->work);
    /* Only a terminal needs its lines wrapped, and a script is better off without. */
    Page page = export->wraps ? page_for_printing(report, MIN(display.width, WIDEST_REPORT))
                              : page_for_scripts(report);
    display.width = page.width;
    display.height = page.rows;
    canvas_reset(&canvas, display);
    page_paint(&page, &canvas, 0, page.rows, 0, NO_LINE);
    canvas_print(&canvas, &export->output->pending);
    canvas_free(&canvas);
    page_free(&page);
}

static void print_markdown_report(const Export *export, const Report *report)
{
    Buffer *buffer = &export->output->pending;
    EACH (line, report->lines) {
        bool heads_drawing =
            line < &LAST(report->lines) && line->kind == LINE_HEADING && line[1].kind >= LINE_RULER;
        if (line->kind >= LINE_RULER || heads_drawing ||
            (!line->text.size && line->kind == LINE_HEADING))
            continue;
        buffer_string(buffer, line->kind != LINE_HEADING ? "- "
                              : line == report->lines.at ? "## "
                                                         : "\n## ");
        escape_markdown(buffer, line->kind == LINE_HEADING ? TEXT("") : line->label);
        buffer_string(buffer, line->label.size && line->kind != LINE_HEADING ? ": " : "");
        if (line->kind == LINE_SHARE)
            buffer_format(buffer, "%s%s",
                          line->figure.size ? line->figure.at : units_percent(line->share).text,
                          line->text.size ? ", " : "");
        escape_markdown(buffer, line->text);
        if (line->kind == LINE_HEADING && line->label.size)
            buffer_format(buffer, " (share, %s)", line->label.at);
        buffer_string(buffer, line->kind == LINE_HEADING ? "\n\n" : "\n");
    }
}

static bool needs_table(const Export *export)
{
    return export->table ||
           FAIL(export->scope->error, ERROR_USAGE,
                "the %s view is a picture; export it as text or svg, or export states",
                export->view->name);
}

static bool write_for_people(const Export *export, void (*print)(const Export *, const Report *),
                             void (*rows)(const Export *))
{
    if (!needs_table(export))
        return false;
    if (export->view->report && !export->scope->request.columns)
        print(export, export->view->report(export->table));
    else
        rows(export);
    return true;
}

static bool write_text(const Export *export)
{
    if (!export->table || export->scope->request.picture)
        return write_picture(export);
    return write_for_people(export, print_report, rows_text);
}

static bool write_markdown(const Export *export)
{
    return write_for_people(export, print_markdown_report, rows_markdown);
}

static bool write_csv(const Export *export)
{
    return needs_table(export) && (rows_separated(export, ','), true);
}

static bool write_tsv(const Export *export)
{
    return needs_table(export) && (rows_separated(export, '\t'), true);
}

static bool write_json(const Export *export)
{
    return needs_table(export) && (rows_json(export, export->view->report), true);
}

/* The labels settle how much of a given width is left. A picture that has a column for each pixel
 * is then made again, so that none is too narrow to be seen. */
static bool write_svg(const Export *export)
{
    Picture picture = svg_page_blank(export->svg);
    bool made = make_picture(export, &picture);
    size_t columns = made ? svg_page_columns(&picture, export->svg) : 0;
    if (made && picture.columns == picture.width && columns < picture.columns) {
        picture_free(&picture);
        picture = svg_page_blank(export->svg);
        picture.width = columns;
        made = make_picture(export, &picture);
    }
    if (made)
        svg_page_write(&picture, export->svg, &export->output->pending);
    picture_free(&picture);
    return made;
}

static bool write_folded(const Export *export)
{
    if (!export->table || row_column(export->table, HOLDS_CALL_PATH) < 0 ||
        row_column(export->table, HOLDS_WEIGHT) < 0)
        return FAIL(export->scope->error, ERROR_USAGE,
                    "only the calls view can be written as folded stacks");
    rows_folded(export);
    return true;
}

const ExportFormat EXPORT_FORMATS[] = {
    {.name = "text", .extension = ".txt", .write = write_text},
    {.name = "csv", .extension = ".csv", .write = write_csv},
    {.name = "tsv", .extension = ".tsv", .write = write_tsv},
    {.name = "json", .extension = ".json", .write = write_json},
    {.name = "md", .extension = ".md", .write = write_markdown},
    {.name = "svg", .extension = ".svg", .write = write_svg},
    {.name = "folded", .extension = ".folded", .write = write_folded},
    {NULL},
};

bool export_is_picture(const ExportFormat *format, const Request *request)
{
    return format &&
           (format->write == write_svg || (format->write == write_text && request->picture));
}

const ExportFormat *export_named(const char *name)
{
    const ExportFormat *format = EXPORT_FORMATS;
    while (format->name && strcmp(format->name, name) != 0)
        format++;
    return format->name ? format : NULL;
}

const ExportFormat *export_for_extension(Text extension)
{
    const ExportFormat *format = EXPORT_FORMATS;
    while (format->name && !text_is_folded(extension, format->extension))
        format++;
    return format->name ? format : NULL;
}
