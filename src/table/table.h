/* A table whose rows are made on demand. They lie in partitions, which follow one another or are
 * merged by time. A filter is a mask on each partition. */
#pragma once

#include "query/expression.h"
#include "table/mask.h"

/* A partition's index, and below it a position in that partition. */
typedef uint64_t RowId;
enum { POSITION_BITS = 38 };

static inline RowId row_id(size_t partition, uint64_t position)
{
    return (uint64_t)partition << POSITION_BITS | position;
}

static inline size_t row_partition(RowId id)
{
    return id >> POSITION_BITS;
}

static inline uint64_t row_position(RowId id)
{
    return id & (((uint64_t)1 << POSITION_BITS) - 1);
}

/* Some of a table's rows, such as the states of one lane. Its positions stand for the carried
 * items, which began before the window, and then for the items from `first` on. The table's kind
 * decides what an item is: mostly it is a row of the track. */
typedef struct {
    const Track *track;
    uint64_t *carried;
    uint64_t carried_count, first;
    Mask mask;
} Partition;

static inline uint64_t partition_item(const Partition *partition, uint64_t position)
{
    return position < partition->carried_count
               ? partition->carried[position]
               : partition->first + position - partition->carried_count;
}

/* The first position whose item is at least this one. */
uint64_t partition_position(const Partition *partition, uint64_t item);

typedef struct Table Table;

enum { FETCH_HINTS = 64 };

/* One thread's means of getting cells. */
typedef struct {
    const Table *table;
    ColumnSet wanted;          /* other cells may be left as they are */
    Arena *scratch;            /* for text that is made up */
    size_t hints[FETCH_HINTS]; /* for the kind's own use */
} Fetch;

#define WANTS(fetch, column) (((fetch)->wanted & column_bit(column)) != 0)

typedef struct {
    /* Fills the cells of `count` successive items, one row after another. */
    void (*fetch)(Fetch *fetch, const Partition *partition, uint64_t item, size_t count,
                  Cell *cells);
    /* Both are NULL unless items have times. `hint` starts as 0, and is kept for the partition. */
    Time (*time)(const Partition *partition, uint64_t item, size_t *hint);
    uint64_t (*find)(const Partition *partition, Time time);
    void (*free)(void *own);
    /* Works out what these columns on request need. Returns false if it is stopped. */
    bool (*prepare)(const Table *table, ColumnSet columns);
} RowKind;

/* A sort key with what breaks its ties. */
typedef struct {
    Cell cell;
    Time time;
    RowId id;
} SortEntry;

/* The part of the sorted order that is known so far. order.c fills it in. */
typedef struct {
    int column; /* -1 leaves the rows in their own order */
    bool descending;
    uint64_t first; /* the ordinal of the first of `entries` */
    ARRAY(SortEntry) entries;
    uint32_t *name_order; /* by name, its place in the alphabet; or NULL */
    Arena scratch[MOST_JOBS];
} Sorting;

/* Where merge.c has got to in the rows' own order. */
typedef struct {
    uint64_t ordinal; /* of the row on top of the heap */
    bool ready;
    ARRAY(struct MergeHead) heap;
    size_t *hints;
    /* The rows that followed the last costly seek, so that paging back needs no other */
    uint64_t first_passed;
    ARRAY(RowId) passed;
    uint64_t *before; /* rows in the partitions before each, if they follow one another */
} Merging;

/* Rows that could not be worked out. */
typedef struct {
    Text reason;
    Cell *cells;    /* those that are empty are unknown */
    bool ruled_out; /* by a filter or by the check's condition */
} MissingRows;

/* Why a check that finds nothing may still not pass. caveats.c fills it in. */
typedef struct {
    bool wanted;        /* the table is made for a check */
    bool filtered;      /* a filter has hidden rows for more than the name of their figure */
    Text missing_value; /* what a condition needed, and no row had */
    Text misspelling;   /* a remark on a name in a condition that may be misspelt */
    ARRAY(MissingRows) missing_rows;
} Caveats;

/* A row below the others that sums up each column. It is for people, and is in no exact format. */
typedef struct {
    const char *label;
    Unit unit;
    Cell *cells;
} FooterRow;

struct Table {
    const Trace *trace;
    Work *work;
    Column *columns; /* they move when one is added */
    size_t width, column_room;
    Ids chosen;         /* the columns that were asked for, if any were */
    ColumnSet prepared; /* of the columns on request */
    const RowKind *kind;
    void *own; /* for the kind */
    ARRAY(Partition) partitions;
    bool merged;       /* by time */
    ARRAY(Cell) cells; /* of a table that is small enough to be stored */
    uint64_t total;    /* rows before the user's filters */
    uint64_t shown;    /* after them */
    uint64_t count;    /* after the limit too */
    Vocabulary vocabulary;
    ARRAY(Text) notes; /* what a person should know about the figures */
    const FooterRow *footer;
    size_t footer_rows;
    void *drawn; /* in the arena: what a picture has worked out, and needs again when it scrolls */
    bool unavailable; /* it has no figures, and a note says why */
    bool had_rows;    /* before it was filtered and grouped */
    Caveats caveats;
    Sorting sorting;
    Merging merging;
    Arena arena;
};

/* A new table stores its rows, until it is given another kind. */
Table *table_new(const Trace *trace, Work *work);
void table_free(Table *table);
void table_add_columns(Table *table, const Column *columns, size_t count);
/* Returns the cells of a new row, all empty. The table must be one that stores its rows. */
Cell *table_add_row(Table *table);
/* Adds the items from `first` to `end`, after the carried ones, which are copied. */
Partition *table_add_partition(Table *table, const Track *track, uint64_t first, uint64_t end,
                               const uint64_t *carried, size_t carried_count);
PRINTF(2) void table_note(Table *table, const char *format, ...);
/* Must follow any change of partitions or masks. */
void table_count(Table *table);
/* Drops the rows that have been sorted so far, but not the choice of column. */
void table_forget_sorting(Table *table);

/* -1 if there is none. */
int table_column(const Table *table, const char *name);
/* The columns that have any of the flags. */
ColumnSet table_flagged(const Table *table, unsigned flags);
/* The chosen columns, or else all that lack the flags. The caller frees the list. */
Ids table_columns(const Table *table, unsigned without);

/* Must come before cells of these columns are fetched, if any may be on request. */
void table_prepare(Table *table, ColumnSet columns);
/* Fills `width` cells for each id. */
void table_fetch(Fetch *fetch, const RowId *ids, size_t count, Cell *cells);
Time table_time(const Table *table, RowId id);
