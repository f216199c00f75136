/* The calls view: the merged call tree, as a table that can be folded. */
#include "views/stack/calls.h"

#include "analysis/callers.h"
#include "base/list.h"
#include "trace/main_type.h"
#include "views/records/listing.h"
#include "views/stack/call_paths.h"
#include "views/stack/flame.h"
#include "views/stack/fold.h"
#include "views/stack/samples.h"

#include <stdio.h>

enum { PATH, DEPTH, NAME, OCCURRENCES, TOTAL, SELF, SHARE, FILE_NAME, LINE, WEIGHT };

static const Column COLUMNS[] = {
    {"path", UNIT_TEXT, COLUMN_DETAIL, .role = HOLDS_CALL_PATH},
    {"depth", UNIT_NUMBER, COLUMN_DETAIL, .role = HOLDS_DEPTH},
    {"name", UNIT_TEXT, COLUMN_SUBJECT | COLUMN_INDENTED | COLUMN_COLOURED},
    {"count", UNIT_COUNT, COLUMN_REDUNDANT},
    {"total_ns", UNIT_SPAN, 0},
    {"self_ns", UNIT_SPAN, COLUMN_SUMMED | COLUMN_REDUNDANT},
    {"share", UNIT_SHARE, COLUMN_BAR},
    {"file", UNIT_TEXT, COLUMN_OPTIONAL | COLUMN_TAIL},
    {"line", UNIT_NUMBER, COLUMN_OPTIONAL},
    {"weight_ns", UNIT_SPAN, COLUMN_DETAIL, .role = HOLDS_WEIGHT},
};

static void fetch_nodes(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                        Cell *cells)
{
    (void)partition;
    const Trace *trace = fetch->table->trace;
    const CallNode *nodes = call_paths_nodes(fetch->table);
    for (uint32_t id = (uint32_t)item; count--; id++, cells += COUNT(COLUMNS)) {
        const CallNode *node = &nodes[id];
        cells[PATH] = WANTS(fetch, PATH)
                          ? cell_text(call_paths_spell(fetch->table, id, false, fetch->scratch))
                          : NO_CELL;
        cells[DEPTH] = cell_number(node->depth);
        cells[NAME] = cell_name(trace, node->name);
        cells[OCCURRENCES] = cell_number(node->count);
        cells[TOTAL] = cell_time(trace, node->total);
        cells[SELF] = cell_time(trace, node->self);
        cells[SHARE] = cell_real((double)node->total / (double)MAX(nodes[CALL_ROOT].total, 1));
        cells[FILE_NAME] = listing_file(trace, call_place(node), trace->source_root);
        cells[LINE] = listing_line(trace, call_place(node));
        cells[WEIGHT] = cell_time(trace, node->folded ? node->total : node->self);
    }
}

static const RowKind NODES = {.fetch = fetch_nodes, .free = free};

/* The child that the step names, else one that the path column or people spell so, else CALL_ROOT.
 */
static uint32_t find_child(const Trace *trace, const CallNode *nodes, uint32_t parent, Text step)
{
    Buffer wanted = {0}, frame = {0};
    list_add_meant(&wanted, step, ';');
    uint32_t found = CALL_ROOT;
    bool exact = false;
    for (uint32_t child = parent + 1; child < nodes[parent].after && !exact;
         child = nodes[child].after) {
        frame.count = 0;
        call_paths_add_frame(&frame, trace, &nodes[child]);
        exact = text_equal(buffer_text(&frame), buffer_text(&wanted));
        if (exact || (found == CALL_ROOT &&
                      (text_equal(call_paths_with_colons(&frame), step) ||
                       call_paths_is_spelled(trace, &nodes[child], buffer_text(&wanted)))))
            found = child;
    }
    buffer_free(&wanted);
    buffer_free(&frame);
    return found;
}

static bool find_root(const Scope *scope, const CallNode *nodes, uint32_t *root)
{
    bool found = true;
    *root = CALL_ROOT;
    for (Text rest = text_of(scope->request.root); rest.size && found;) {
        *root = find_child(scope->trace, nodes, *root, list_cut(&rest, ';'));
        found = *root != CALL_ROOT;
    }
    return found || FAIL(scope->error, ERROR_UNAVAILABLE,
                         "no call in the selection has the path '%.200s'", scope->request.root);
}

typedef struct {
    char text[24];
} NodeKey;

/* How --fold names a node. A bottom-up tree is made only as deep as it is shown, so unfolding moves
 * its nodes; they go by their origin and depth, which stay the same. */
static NodeKey key_of(const CallNode *nodes, uint32_t id)
{
    NodeKey key;
    if (nodes[id].origin)
        snprintf(key.text, sizeof key.text, "%u.%d", nodes[id].origin, nodes[id].depth);
    else
        snprintf(key.text, sizeof key.text, "%u", id);
    return key;
}

/* One level below all that can be shown, which tells whether a folded node has anything in it. */
static uint64_t deepest_needed(const Request *request, uint64_t depth)
{
    uint64_t level = 0;
    for (Text path = text_of(request->root); path.size; level++) {
        text_cut(&path, ';');
        depth = MAX(depth, level);
    }
    for (size_t i = 0; i < list_count(request->unfold); i++) {
        Text key = request->unfold->at[i];
        if (text_skip_past(&key, ".") && number_unsigned(key, &level) && level < DEPTH_LIMIT)
            depth = MAX(depth, level + 1);
    }
    return MIN(depth, DEPTH_LIMIT) + 1;
}

static void fold_nodes(const Scope *scope, Table *table, uint64_t depth)
{
    CallNode *nodes = table->own;
    Partition *partition = table->partitions.at;
    mask_open(&partition->mask);
    for (uint32_t id = (uint32_t)partition->first;
         id < partition->first + partition->mask.size && !work_stopped(scope->work);) {
        NodeKey key = key_of(nodes, id);
        Text spelled = text_of(key.text);
        bool folded = nodes[id].folded =
            list_has(scope->request.fold, spelled) ||
            (nodes[id].depth >= depth && !list_has(scope->request.unfold, spelled));
        if (folded)
            mask_hide(&partition->mask, partition_position(partition, id + 1),
                      partition_position(partition, nodes[id].after));
        id = folded ? nodes[id].after : id + 1;
    }
    mask_count(&partition->mask);
}

/* Totals are never added across types, so of several stacks the main one is taken. */
static void keep_main_type(const Trace *trace, Ids *types)
{
    TypeId main = main_type_among(trace, types);
    size_t kept = 0;
    EACH (id, *types)
        if (trace_type(trace, *id)->name == trace_type(trace, main)->name)
            types->at[kept++] = *id;
    types->count = kept;
}

static void note_devices(Table *table, const TrackList *tracks)
{
    size_t streams = 0;
    EACH (track, *tracks)
        streams += table->trace->lanes.at[(*track)->lane].device != NO_NAME;
    if (streams && streams < tracks->count)
        table_note(table, "GPU streams run beside their hosts, and shares are of both together; "
                          "--lane chooses either.");
}

bool calls_find(Scope *scope, Table *table, bool by_site, CallTree *tree)
{
    Ids types = {0};
    bool made =
        samples_add_leading(scope, &types) && (types.count || scope_stack_types(scope, &types));
    size_t stacks = types.count;
    keep_main_type(scope->trace, &types);
    if (types.count < stacks)
        table_note(table, "These are the calls of type %s; choose another with --type.",
                   trace_text(scope->trace, trace_type(scope->trace, types.at[0])->name).at);
    TrackList tracks = scope_tracks(scope, &types);
    samples_note(scope, table, &types);
    note_devices(table, &tracks);
    uint8_t *elided = fold_elided(scope);
    *tree = calls_of(scope->trace, &tracks, scope->selection.window, elided, by_site, scope->work);
    free(elided);
    free((void *)tracks.at);
    free(types.at);
    return made;
}

static bool make_table(Scope *scope, Table *table)
{
    table_add_columns(table, COLUMNS, COUNT(COLUMNS));
    uint64_t depth = UINT64_MAX;
    uint32_t root;
    CallTree tree;
    if (!scope_count(scope, "depth", scope->request.depth, &depth))
        return false;
    bool made = calls_find(scope, table, false, &tree) &&
                (!scope->request.bottom_up ||
                 callers_of(scope->trace, &tree, deepest_needed(&scope->request, depth),
                            scope->work, scope->error)) &&
                find_root(scope, tree.at, &root);
    if (call_paths_have_callers(tree.at))
        table_note(table, CALLERS_NOTE " The view sites adds up each call site.");
    table->kind = &NODES;
    table->own = tree.at;
    if (made) {
        table->total =
            table_add_partition(table, NULL, MAX(root, 1), tree.at[root].after, NULL, 0)->mask.size;
        if (scope->request.depth || scope->request.fold)
            fold_nodes(scope, table, depth);
    }
    return made;
}

static bool has_depth(const Table *table)
{
    const CallNode *nodes = call_paths_nodes(table);
    return nodes && nodes[CALL_ROOT].after > 1 && nodes[1].after > 2;
}

static bool is_family(const Trace *trace, Name name)
{
    EACH (info, trace->names.list)
        if (info->family == name)
            return true;
    return false;
}

/* Its members have a number after its name. */
static const char *family_condition(const Row *row, Name name)
{
    Buffer condition = {0};
    buffer_string(&condition, "name ~ ");
    expression_add_literal(
        &condition,
        cell_text(text_format(row->arena, "^%s(#|$)", trace_text(row->table->trace, name).at)));
    const char *kept = text_keep(row->arena, buffer_text(&condition)).at;
    buffer_free(&condition);
    return kept;
}

static void open_calls(const Row *row, Target *target)
{
    const Trace *trace = row->table->trace;
    const CallNode *node =
        &call_paths_nodes(row->table)[partition_item(row->table->partitions.at, row->id)];
    bool sampled = node->sampled;
    *target =
        (Target){.view = "stack",
                 .type = sampled ? samples_type_name(trace) : NULL,
                 .where = is_family(trace, node->name)
                              ? family_condition(row, node->name)
                              : row_condition(row, node->site && !sampled ? "name,line" : "name"),
                 .sort = "-duration"};
}

static bool find_relative(const Table *table, RowId id, Relative which, RowId *found)
{
    const Partition *partition = table->partitions.at;
    const CallNode *nodes = call_paths_nodes(table);
    uint32_t own = (uint32_t)partition_item(partition, id), parent = nodes[own].parent;
    uint32_t other = which == RELATIVE_PARENT     ? parent
                     : which == RELATIVE_NEXT     ? nodes[own].after
                     : which == RELATIVE_PREVIOUS ? own - 1
                                                  : own + 1;
    while (which == RELATIVE_PREVIOUS && other != parent && nodes[other].parent != parent)
        other = nodes[other].parent;
    *found = other - partition->first;
    return other >= partition->first && *found < partition->mask.size &&
           (which == RELATIVE_PARENT ||
            nodes[other].parent == (which >= RELATIVE_LONGEST_CHILD ? own : parent));
}

static const char *spell_key(const Table *table, RowId id, Arena *arena)
{
    NodeKey key =
        key_of(call_paths_nodes(table), (uint32_t)partition_item(table->partitions.at, id));
    return text_keep(arena, text_of(key.text)).at;
}

static const Outline OUTLINE = {find_relative, spell_key};

const View CALLS_VIEW = {
    .name = "calls",
    .title = "Calls",
    .purpose = "the merged call tree, and its flame graph",
    .kind = KIND_STATE,
    .abilities = VIEW_DETAILS | VIEW_BOTTOM_UP,
    .has = trace_has_states,
    .keeps_results = true,
    .pairs = has_depth,
    .table = make_table,
    .picture = flame_draw,
    .open = open_calls,
    .inspect = flame_inspect,
    .outline = &OUTLINE,
};
