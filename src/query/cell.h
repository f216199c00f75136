/* One value of a table, and what a column's values are. */
#pragma once

#include "trace/trace.h"

typedef enum { CELL_NONE, CELL_NUMBER, CELL_REAL, CELL_TEXT } CellKind;

/* A number has 96 bits and a count of decimals. Times are in nanoseconds. */
typedef struct {
    union {
        uint64_t low;
        double real;
        const char *at;
    };
    union {
        int32_t high;
        uint32_t size;
    };
    uint32_t tag; /* the kind, and above it a text's name or a number's decimals */
} Cell;

typedef enum {
    UNIT_TEXT,
    UNIT_SENTENCES, /* with SENTENCE_END between them */
    UNIT_FLAG,
    UNIT_NUMBER, /* this and all that follow are numbers */
    UNIT_COUNT,
    UNIT_INSTANT,
    UNIT_SPAN,
    UNIT_BYTES,
    UNIT_SHARE,
} Unit;

enum {
    COLUMN_DETAIL = 1,  /* left out of text and panes unless asked for */
    COLUMN_SUBJECT = 2, /* what --match and --exclude look at */
    COLUMN_SUMMED = 4,  /* added up by --by */
    COLUMN_BAR = 8,
    COLUMN_INDENTED = 16, /* by the column that HOLDS_DEPTH */
    COLUMN_COLOURED = 32,
    COLUMN_OPTIONAL = 64, /* left out of text and panes if the first rows have nothing in it */
    COLUMN_LEADING = 128, /* comes first in text and panes */
    /* For checks. Without the first two, a number is unavailable if no row in question has it. */
    COLUMN_NEEDED = 256,      /* any empty cell is an unavailable figure */
    COLUMN_SPARSE = 512,      /* an empty cell means that there is no such thing */
    COLUMN_FIGURES = 1024,    /* names the row's figure, so one that no row has is unavailable */
    COLUMN_REDUNDANT = 2048,  /* the first to go when a pane is short of room */
    COLUMN_ON_REQUEST = 4096, /* in no output unless it is named, and empty until it is prepared */
    /* For panes */
    COLUMN_PROSE = 1 << 13,    /* a pane puts it last, and wraps it over several lines */
    COLUMN_MINOR = 1 << 22,    /* of the redundant ones, it goes first */
    COLUMN_TAIL = 1 << 14,     /* a path, which loses its beginning if it is too long */
    COLUMN_DITTO = 1 << 15,    /* shown once for a run of rows that are alike in all such columns */
    COLUMN_PINNED = 1 << 16,   /* it stays when the others scroll sideways */
    COLUMN_OF_WHOLE = 1 << 17, /* its bar is full at 100%, and not at the largest */
    COLUMN_SIGNED = 1 << 18,   /* its bars go left and right from the middle, and less is better */
};

/* What a column says about its row. Shared code finds columns by this, never by their names. */
typedef enum {
    HOLDS_OTHER,
    HOLDS_RANK,
    HOLDS_LANE,      /* where the row happened, or a message's sender */
    HOLDS_PEER_LANE, /* the other party, such as a message's receiver */
    HOLDS_START,     /* or the row's only time */
    HOLDS_END,
    HOLDS_DURATION,
    HOLDS_TYPE,
    HOLDS_DEPTH,
    HOLDS_STATUS,
    HOLDS_CALL_PATH, /* with HOLDS_WEIGHT, a line of folded stacks */
    HOLDS_WEIGHT,
} ColumnRole;

typedef struct {
    const char *name;
    Unit unit;
    unsigned flags;
    const char *choices; /* all its values, between blanks, if they are a fixed set */
    ColumnRole role;
    const char *divisor; /* of a ratio of counts: the column by which --by weighs it */
    Name subject;        /* what its figures are of, if it is one of a column for each name */
    double hottest;      /* the value that is shaded most, or 0 for no shading */
} Column;

enum { TAG_BITS = 2, SENTENCE_END = '\t' };

/* A bit for each column. In a table with more than it can tell apart, the last bit stands for all
 * the rest. */
typedef uint64_t ColumnSet;
enum { MOST_TABLE_COLUMNS = 64 };

static inline ColumnSet column_bit(size_t column)
{
    return (ColumnSet)1 << MIN(column, MOST_TABLE_COLUMNS - 1);
}

/* The index of a column, whose _ns or _bytes may be left off; else -1 and a message. */
int column_find(const Column *columns, size_t count, Text name, Error *error);
/* The index of the first column with that role, or -1. */
int column_with_role(const Column *columns, size_t count, ColumnRole role);
/* The name without its unit. */
Text column_title(const Column *column);

#define NO_CELL ((Cell){.tag = CELL_NONE})

static inline CellKind cell_kind(Cell cell)
{
    return (CellKind)(cell.tag & ((1 << TAG_BITS) - 1));
}

static inline Cell cell_decimal(Wide digits, int decimals)
{
    return (Cell){.low = (uint64_t)digits,
                  .high = (int32_t)(digits >> 64),
                  .tag = (uint32_t)decimals << TAG_BITS | CELL_NUMBER};
}

static inline Cell cell_number(Wide value)
{
    return cell_decimal(value, 0);
}

static inline Cell cell_time(const Trace *trace, Wide ticks)
{
    return cell_decimal(ticks, trace->decimals - NANOSECOND_DECIMALS);
}

/* Empty if it is negative. */
static inline Cell cell_known(int64_t value)
{
    return value < 0 ? NO_CELL : cell_number(value);
}

/* Empty unless it is finite. */
static inline Cell cell_real(double value)
{
    return __builtin_isfinite(value) ? (Cell){.real = value, .tag = CELL_REAL} : NO_CELL;
}

static inline Cell cell_text(Text text)
{
    return text.size ? (Cell){.at = text.at, .size = (uint32_t)text.size, .tag = CELL_TEXT}
                     : NO_CELL;
}

static inline Cell cell_name(const Trace *trace, Name name)
{
    Text text = trace_text(trace, name);
    return name ? (Cell){.at = text.at,
                         .size = (uint32_t)text.size,
                         .tag = name << TAG_BITS | CELL_TEXT}
                : NO_CELL;
}

static inline Cell cell_rank(const Trace *trace, LaneId lane)
{
    return cell_known(trace->lanes.at[lane].rank);
}

static inline Cell cell_lane(const Trace *trace, LaneId lane)
{
    return cell_name(trace, trace->lanes.at[lane].name);
}

/* A number if it is spelled just as we would spell it, so that nothing is lost; else text. */
Cell cell_parsed(Text text);

static inline Decimal cell_as_decimal(Cell cell)
{
    return (Decimal){(Wide)((UnsignedWide)(Wide)cell.high << 64 | cell.low),
                     (int32_t)cell.tag >> TAG_BITS};
}

static inline Text cell_as_text(Cell cell)
{
    return cell_kind(cell) == CELL_TEXT ? (Text){cell.at, cell.size} : TEXT("");
}

static inline Name cell_as_name(Cell cell)
{
    return cell_kind(cell) == CELL_TEXT ? cell.tag >> TAG_BITS : NO_NAME;
}

static inline Plainness cell_plainness(Cell cell, const Trace *trace)
{
    return cell_as_name(cell) ? trace_name_info(trace, cell_as_name(cell))->plainness
                              : PLAIN_NOWHERE;
}

/* NaN unless it is a number. */
double cell_as_real(Cell cell);
/* Exact where the result fits; empty unless both are numbers. `operation` is one of + - * / */
Cell cell_calculate(char operation, Cell a, Cell b);
int cell_compare_slowly(Cell a, Cell b);

/* Empty comes first, then numbers, then text. */
static inline int cell_compare(Cell a, Cell b)
{
    if (a.tag != b.tag)
        return cell_compare_slowly(a, b);
    if (cell_kind(a) == CELL_NUMBER)
        return a.high == b.high ? ORDER(a.low, b.low) : ORDER(a.high, b.high);
    return a.tag == CELL_REAL || a.tag == CELL_TEXT ? cell_compare_slowly(a, b) : 0;
}

/* Every digit of a number, or the text as it is. */
void cell_add_exact(Buffer *buffer, Cell cell);

/* Its text with symbols demangled, which may lie in `scratch`. That must be empty. */
Text cell_shown_text(Cell cell, const Trace *trace, Buffer *scratch);
/* A cell as people read it: rounded, with its unit. Returns its width. */
size_t cell_add_readable(Buffer *buffer, Cell cell, Unit unit, const Trace *trace);
