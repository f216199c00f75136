#include "table/caveats.h"

#include "query/audit.h"
#include "table/sweep.h"

Cell *caveats_add_missing_rows(Table *table, Text reason)
{
    size_t bytes = table->width * sizeof(Cell);
    Cell *cells = memset(arena_get(&table->arena, bytes), 0, bytes);
    *PUSH(table->caveats.missing_rows) =
        (MissingRows){text_keep(&table->arena, reason), cells, false};
    return cells;
}

static void audit_batch(void *context, const RowBatch *batch)
{
    uint8_t shown[BATCH_ROWS];
    for (size_t i = 0; i < batch->rows.count; i++)
        shown[i] = mask_has(batch->mask, batch->position + i);
    audit_rows(context, batch->rows, shown);
}

void caveats_note_condition(Table *table, const Expression *condition, bool is_filter)
{
    Caveats *caveats = &table->caveats;
    if (!caveats->wanted)
        return;
    Audit *audit = audit_new(condition, table->work->jobs);
    sweep_table(table, expression_columns(condition), audit_batch, audit);
    if (!caveats->missing_value.size)
        caveats->missing_value = audit_missing_value(audit, &table->arena);
    if (!caveats->missing_value.size && !caveats->filtered)
        caveats->missing_value = audit_missing_figure(audit, is_filter, &table->arena);
    if (!caveats->misspelling.size)
        caveats->misspelling = audit_likely_slip(audit, &table->trace->names, &table->arena);
    EACH (rows, caveats->missing_rows)
        rows->ruled_out = rows->ruled_out || !audit_may_hold(audit, rows->cells);
    caveats->filtered |=
        is_filter && expression_columns(condition) & ~table_flagged(table, COLUMN_FIGURES);
    audit_free(audit);
}

static Text kept(Table *table, Text text)
{
    return text.size ? text_keep(&table->arena, text) : TEXT("");
}

void caveats_inherit(Table *table, const Table *source, const Ids *keys)
{
    Caveats *caveats = &table->caveats;
    caveats->wanted = source->caveats.wanted;
    caveats->missing_value = caveats->missing_value.size
                                 ? caveats->missing_value
                                 : kept(table, source->caveats.missing_value);
    caveats->misspelling =
        caveats->misspelling.size ? caveats->misspelling : kept(table, source->caveats.misspelling);
    EACH (rows, source->caveats.missing_rows) {
        Cell *cells = caveats_add_missing_rows(table, rows->reason);
        LAST(caveats->missing_rows).ruled_out = rows->ruled_out;
        for (size_t i = 0; i < keys->count; i++) {
            Cell key = rows->cells[keys->at[i]];
            cells[i] = key.tag == CELL_TEXT ? cell_text(kept(table, cell_as_text(key))) : key;
        }
    }
}

Text caveats_reason(const Table *table)
{
    EACH (rows, table->caveats.missing_rows)
        if (!rows->ruled_out)
            return rows->reason;
    return table->caveats.missing_value;
}
