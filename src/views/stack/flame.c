#include "views/stack/flame.h"

#include "trace/symbol.h"
#include "views/stack/call_paths.h"

static void draw_box(Picture *picture, uint32_t *cells, size_t depth, uint32_t id, Name name,
                     size_t from, size_t to)
{
    while (picture->bands.count <= depth)
        picture_add_band(picture, BAND_NAMES, TEXT(""));
    Band *band = &picture->bands.at[depth];
    band->marks[from] = MARK_START;
    for (size_t column = from; column < to; column++) {
        band->names[column] = name;
        cells[depth * picture->columns + column] = id;
    }
}

static uint64_t count_samples(const CallNode *nodes, uint32_t root)
{
    uint64_t count = nodes[root].count;
    for (uint32_t id = 1; root == CALL_ROOT && id < nodes[root].after; id = nodes[id].after)
        count += nodes[id].count;
    return count;
}

bool flame_draw(Scope *scope, Table *table, Picture *picture)
{
    picture_lay_out(picture, 0, SIZE_MAX);
    picture->title =
        scope->request.bottom_up ? TEXT("Flame graph, from the leaves") : TEXT("Flame graph");
    if (!table->partitions.count || !table->partitions.at[0].mask.size)
        return true;
    const CallNode *nodes = call_paths_nodes(table);
    const Partition *partition = table->partitions.at;
    size_t rows = MAX(picture->height, 1), size = rows * picture->columns * sizeof(uint32_t),
           top = nodes[partition->first].depth;
    uint32_t *cells = memset(arena_get(&picture->arena, size), 0, size);
    Wide whole = MAX(nodes[scope->request.root ? partition->first : CALL_ROOT].total, 1),
         *starts = NEW(Wide, rows + 1);
    for (uint32_t id = (uint32_t)partition->first; id < partition->first + partition->mask.size;) {
        size_t depth = nodes[id].depth - top;
        size_t from = (size_t)((starts[depth] * (Wide)picture->columns + whole / 2) / whole);
        starts[depth + 1] = starts[depth];
        starts[depth] += nodes[id].total;
        size_t to = (size_t)((starts[depth] * (Wide)picture->columns + whole / 2) / whole);
        if (from < to && mask_has(&partition->mask, id - partition->first))
            draw_box(picture, cells, depth, id, nodes[id].name, from, to);
        id = from < to && depth + 1 < rows ? id + 1 : nodes[id].after;
    }
    free(starts);
    for (int percent = 0; percent <= 100; percent += 10)
        picture_add_tick(picture, percent / 100.0,
                         text_format(&picture->arena, "%d%%", percent).at);
    picture->axis_title =
        text_format(&picture->arena, "Share of %s", units_time(whole, scope->trace->decimals).text);
    if (nodes[partition->first].sampled)
        picture->note = text_format(
            &picture->arena, "Widths are times, estimated from %s samples.",
            units_count(
                count_samples(nodes, scope->request.root ? (uint32_t)partition->first : CALL_ROOT))
                .text);
    else if (call_paths_have_callers(nodes))
        picture->note = TEXT(CALLERS_NOTE);
    picture->own = cells;
    return true;
}

void flame_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                   Inspection *inspection)
{
    uint32_t id = ((const uint32_t *)picture->own)[band * picture->columns + column];
    const CallNode *nodes = call_paths_nodes(row->table), *node = &nodes[id];
    const Trace *trace = row->table->trace;
    if (id == CALL_ROOT)
        return;
    Buffer frame = {0};
    buffer_add(&frame, symbol_shown(trace, node->name, row->arena));
    call_paths_add_site(&frame, trace, node);
    inspection->text = text_format(
        row->arena, "%s: %s, %s of all; self %s; %s %s", buffer_terminated(&frame),
        units_time(node->total, trace->decimals).text,
        units_percent((double)node->total / (double)MAX(nodes[CALL_ROOT].total, 1)).text,
        units_time(node->self, trace->decimals).text, units_count(node->count).text,
        node->sampled ? "samples" : "calls");
    inspection->target =
        (Target){.view = "calls", .root = call_paths_spell(row->table, id, true, row->arena).at};
    buffer_free(&frame);
}
