#include "views/stack/flame.h"

#include "trace/symbol.h"
#include "views/records/listing.h"
#include "views/stack/call_paths.h"

enum { TALLEST_FRAME = 12, MOST_VECTOR_DEPTHS = 64 };

typedef ARRAY(Box) Boxes;

typedef struct {
    Picture *picture;
    const CallNode *nodes;
    Wide whole;
    ARRAY(Boxes) depths;
} Flame;

static size_t column_at(const Flame *flame, Wide time)
{
    return (size_t)((time * (Wide)flame->picture->columns + flame->whole / 2) / flame->whole);
}

/* Frames of less than half a column are left out, with all inside them. */
static void find_boxes(Flame *flame, const Partition *partition)
{
    const CallNode *nodes = flame->nodes;
    size_t top = nodes[partition->first].depth;
    double columns = (double)flame->picture->columns;
    ARRAY(Wide) starts = {0};
    *PUSH(starts) = 0;
    for (uint32_t id = (uint32_t)partition->first; id < partition->first + partition->mask.size;) {
        size_t depth = nodes[id].depth - top;
        Wide start = starts.at[depth];
        starts.at[depth] += nodes[id].total;
        starts.count = depth + 1;
        size_t from = column_at(flame, start), to = column_at(flame, starts.at[depth]);
        *PUSH(starts) = start;
        bool shown = from < to && mask_has(&partition->mask, id - partition->first);
        while (shown && flame->depths.count <= depth)
            *PUSH(flame->depths) = (Boxes){0};
        if (shown)
            *PUSH(flame->depths.at[depth]) =
                (Box){(double)from / columns, (double)to / columns, .id = id};
        id = from < to ? id + 1 : nodes[id].after;
    }
    free(starts.at);
}

static void add_band(const Flame *flame, const Boxes *found, size_t height)
{
    Picture *picture = flame->picture;
    const Trace *trace = picture->trace;
    Band *band = picture_add_band(picture, BAND_BAR, TEXT(""));
    band->height = height;
    band->boxes = arena_get(&picture->arena, (found->count + 1) * sizeof(Box));
    EACH (each, *found) {
        const CallNode *node = &flame->nodes[each->id];
        Box *box = &band->boxes[band->box_count++];
        *box = *each;
        box->colour = colour_of_name(trace, node->name);
        box->label = symbol_shown(trace, node->name, &picture->arena);
        box->details[0] = picture_text(picture, units_time(node->total, trace->decimals).text);
        box->details[1] = row_place(listing_file(trace, call_place(node), TEXT("")),
                                    listing_line(trace, call_place(node)), &picture->arena);
    }
}

/* A shallow graph has tall frames, so that their names have room. A deep one scrolls. */
static void add_bands(const Flame *flame)
{
    Picture *picture = flame->picture;
    size_t all = flame->depths.count, room = picture->vector ? MOST_VECTOR_DEPTHS : picture->height,
           count = picture->scrolls || picture->vector ? MIN(all, MAX(room, 1)) : all;
    size_t height = picture->scrolls && all ? CLAMP(room / MAX(all, 4), 1, TALLEST_FRAME) : 1;
    picture->scroll = MIN(picture->scroll, all - count);
    for (size_t i = 0; i < count; i++)
        add_band(flame, &flame->depths.at[picture->scroll + i], height);
    picture->all_bands = all;
    if (count < all)
        picture->subtitle =
            text_format(&picture->arena, "%s; depths %zu to %zu of %zu", picture->axis_title.at,
                        picture->scroll + 1, picture->scroll + count, all);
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
    uint32_t root = scope->request.root ? (uint32_t)partition->first : CALL_ROOT;
    Flame flame = {picture, nodes, MAX(nodes[root].total, 1)};
    picture->axis_title = text_format(&picture->arena, "Share of %s",
                                      units_time(flame.whole, scope->trace->decimals).text);
    find_boxes(&flame, partition);
    add_bands(&flame);
    EACH (boxes, flame.depths)
        free(boxes->at);
    free(flame.depths.at);
    for (int percent = 0; percent <= 100; percent += 10)
        picture_add_tick(picture, percent / 100.0,
                         text_format(&picture->arena, "%d%%", percent).at);
    if (nodes[partition->first].sampled)
        picture->note = text_format(&picture->arena, "Widths are times, estimated from %s samples.",
                                    units_count(count_samples(nodes, root)).text);
    else if (call_paths_have_callers(nodes))
        picture->note = TEXT(CALLERS_NOTE);
    return true;
}

void flame_inspect(const Row *row, const Picture *picture, size_t band, size_t column,
                   Inspection *inspection)
{
    const Box *box = picture_box_near(picture, &picture->bands.at[band - picture->scroll], column);
    if (!box)
        return;
    const CallNode *nodes = call_paths_nodes(row->table), *node = &nodes[box->id];
    int decimals = row->table->trace->decimals;
    bool placed = box->details[1].size;
    inspection->text = text_format(
        row->arena, "%s%s%.*s%s: %s, %s of all; self %s; %s %s", box->label.at, placed ? " (" : "",
        WHOLE(box->details[1]), placed ? ")" : "", units_time(node->total, decimals).text,
        units_percent((double)node->total / (double)MAX(nodes[CALL_ROOT].total, 1)).text,
        units_time(node->self, decimals).text, units_count(node->count).text,
        node->sampled ? "samples" : "calls");
    inspection->target = (Target){
        .view = "calls", .root = call_paths_spell(row->table, box->id, true, row->arena).at};
}
