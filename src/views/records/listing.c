#include "views/records/listing.h"

#include "trace/extras.h"

Time listing_time(const Partition *partition, uint64_t item, size_t *hint)
{
    (void)hint;
    return series_get(&partition->track->rows, item, 0);
}

uint64_t listing_find(const Partition *partition, Time time)
{
    return series_find(&partition->track->rows, time);
}

void listing_add_rows(Table *table, const Track *track, Overlap overlap)
{
    table_add_partition(table, track, overlap.first, overlap.end, overlap.carried.at,
                        overlap.carried.count);
    overlap_free(&overlap);
}

void listing_add_extras(Table *table, TypeKind kind)
{
    EACH (field, table->trace->extra_fields[kind]) {
        const char *name = trace_text(table->trace, *field).at;
        if (table_column(table, name) >= 0)
            name = text_format(&table->arena, "extra_%s", name).at;
        table_add_columns(table, &(Column){name, UNIT_NUMBER, COLUMN_OPTIONAL}, 1);
    }
}

void listing_fill_extras(const Fetch *fetch, TypeKind kind, size_t first, Text bytes, Cell *cells)
{
    const Table *table = fetch->table;
    const Ids *fields = &table->trace->extra_fields[kind];
    size_t count = fields->count, next = 0;
    memset(cells + first, 0, count * sizeof *cells);
    for (Extras extras = extras_of(table->trace, bytes); count && extras_next(&extras);) {
        /* Fields mostly come in the order of the columns. */
        for (size_t tried = 0; tried < count; tried++) {
            size_t column = next;
            next = next + 1 == count ? 0 : next + 1;
            if (fields->at[column] != extras.name)
                continue;
            if (!cells[first + column].tag)
                cells[first + column] = cell_parsed(extras.value);
            break;
        }
    }
}

Cell listing_file(const Trace *trace, int64_t site, Text root)
{
    Name file = trace->sites.at[site].file;
    Text path = trace_text(trace, file);
    bool inside = root.size && path.size > root.size && memcmp(path.at, root.at, root.size) == 0;
    return inside ? cell_text(text_after(path, root.size)) : cell_name(trace, file);
}

Cell listing_line(const Trace *trace, int64_t site)
{
    return site ? cell_number(trace->sites.at[site].line) : NO_CELL;
}
