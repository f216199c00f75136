#include "query/cell.h"

#include "base/spelling.h"
#include "base/utf8.h"
#include "trace/symbol.h"

#include <math.h>

Text column_title(const Column *column)
{
    Text name = text_of(column->name);
    name.size -= text_ends(name, "_ns")      ? strlen("_ns")
                 : text_ends(name, "_bytes") ? strlen("_bytes")
                                             : 0;
    return name;
}

/* Where even the nearest name is far off, all are listed. */
static void list_columns(const Column *columns, size_t count, Error *error)
{
    Buffer names = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&names, " %.*s", SHOWN(column_title(&columns[i])));
    error_set(error, ERROR_USAGE, "%s There are:%s", error->message, buffer_terminated(&names));
    buffer_free(&names);
}

int column_find(const Column *columns, size_t count, Text name, Error *error)
{
    Nearest nearest = {.typed = name};
    for (size_t i = 0; i < count; i++)
        if (text_is(name, columns[i].name))
            return (int)i;
    for (size_t i = 0; i < count; i++) {
        if (text_equal(name, column_title(&columns[i])))
            return (int)i;
        nearest_offer(&nearest, column_title(&columns[i]));
    }
    if (count)
        error_set(error, ERROR_USAGE, "'%.*s' is not known here; did you mean '%.*s'?", SHOWN(name),
                  SHOWN(nearest.best));
    else
        error_set(error, ERROR_USAGE, "'%.*s' is not known here", SHOWN(name));
    if (nearest.distance > MAX(name.size, 5))
        list_columns(columns, count, error);
    return -1;
}

Cell cell_parsed(Text text)
{
    int64_t value;
    Text digits = text;
    bool negative = text_take(&digits, "-");
    bool canonical = digits.size && (digits.at[0] != '0' || (digits.size == 1 && !negative));
    return canonical && number_signed(text, &value) ? cell_number(value) : cell_text(text);
}

double cell_as_real(Cell cell)
{
    /* A plain count is the usual case. */
    if (cell.tag == CELL_NUMBER && !cell.high && cell.low <= INT64_MAX)
        return (double)(int64_t)cell.low;
    if (cell_kind(cell) == CELL_NUMBER)
        return decimal_real(cell_as_decimal(cell));
    double value = NAN;
    if (cell_kind(cell) == CELL_TEXT && !number_real(cell_as_text(cell), &value))
        return NAN;
    return cell_kind(cell) == CELL_REAL ? cell.real : value;
}

static bool align(Decimal *a, Decimal *b)
{
    Decimal *coarse = a->decimals < b->decimals ? a : b;
    int decimals = MAX(a->decimals, b->decimals), change = decimals - coarse->decimals;
    if (change < (int)COUNT(POWER_OF_TEN) && coarse->digits == (int64_t)coarse->digits)
        coarse->digits *= POWER_OF_TEN[change];
    else if (!decimal_scale(*coarse, decimals, &coarse->digits))
        return false;
    coarse->decimals = decimals;
    return true;
}

static bool calculate_exactly(char operation, Decimal a, Decimal b, Cell *result)
{
    const Wide limit = (Wide)1 << 95;
    if (operation == '*') {
        if (a.digits != (int64_t)a.digits || b.digits != (int64_t)b.digits)
            return false;
        a = (Decimal){a.digits * b.digits, a.decimals + b.decimals};
    } else if (operation != '/' && align(&a, &b)) {
        a.digits += operation == '+' ? b.digits : -b.digits;
    } else {
        return false;
    }
    *result = cell_decimal(a.digits, a.decimals);
    return a.digits < limit && a.digits > -limit && abs(a.decimals) < 40;
}

Cell cell_calculate(char operation, Cell a, Cell b)
{
    Cell result;
    if (cell_kind(a) == CELL_NUMBER && cell_kind(b) == CELL_NUMBER &&
        calculate_exactly(operation, cell_as_decimal(a), cell_as_decimal(b), &result))
        return result;
    double x = cell_as_real(a), y = cell_as_real(b);
    if (operation == '/')
        return y == 0 ? NO_CELL : cell_real(x / y);
    return cell_real(operation == '+' ? x + y : operation == '-' ? x - y : x * y);
}

int cell_compare_slowly(Cell a, Cell b)
{
    CellKind first = cell_kind(a), second = cell_kind(b);
    if (first == CELL_TEXT && second == CELL_TEXT)
        return text_compare(cell_as_text(a), cell_as_text(b));
    if (first == CELL_NONE || second == CELL_NONE || first == CELL_TEXT || second == CELL_TEXT)
        return ORDER(first, second);
    if (first == CELL_NUMBER && second == CELL_NUMBER) {
        Decimal x = cell_as_decimal(a), y = cell_as_decimal(b);
        if (align(&x, &y))
            return ORDER(x.digits, y.digits);
    }
    double x = cell_as_real(a), y = cell_as_real(b);
    return ORDER(x, y);
}

void cell_add_exact(Buffer *buffer, Cell cell)
{
    if (cell.tag == CELL_NUMBER)
        number_add(buffer, cell_as_decimal(cell).digits);
    else if (cell_kind(cell) == CELL_NUMBER)
        number_add_decimal(buffer, cell_as_decimal(cell));
    else if (cell_kind(cell) == CELL_REAL)
        number_add_real(buffer, cell.real);
    else
        buffer_add(buffer, cell_as_text(cell));
}

int column_with_role(const Column *columns, size_t count, ColumnRole role)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].role == role)
            return (int)i;
    return -1;
}

static void add_instant(Buffer *buffer, Decimal nanoseconds, const Trace *trace)
{
    /* One unit for the whole trace, so that a column lines up, and digits down to the nanosecond.
     */
    Time largest = MAX(-trace->start, trace->end);
    int finer = CLAMP(trace->decimals - NANOSECOND_DECIMALS, 0, 18);
    Time step = MAX(POWER_OF_TEN[finer], trace->resolution);
    units_add_instant(buffer, (Time)nanoseconds.digits, nanoseconds.decimals + NANOSECOND_DECIMALS,
                      step, largest);
}

Text cell_shown_text(Cell cell, const Trace *trace, Buffer *scratch)
{
    if (cell_as_name(cell))
        return symbol_label(trace, cell_as_name(cell));
    Text text = cell_as_text(cell);
    return spelling_may_differ(text) && spelling_add(scratch, text, SPELLING_SHOWN)
               ? buffer_text(scratch)
               : text;
}

static inline void add_figure(Buffer *buffer, Cell cell, Unit unit, const Trace *trace)
{
    bool real = cell_kind(cell) == CELL_REAL,
         whole = !real ||
                 (fabs(cell.real) < 1e18 && (unit > UNIT_COUNT || cell.real == floor(cell.real)));
    Decimal value = !real ? cell_as_decimal(cell) : (Decimal){whole ? llround(cell.real) : 0, 0};
    if (unit == UNIT_SHARE)
        buffer_string(buffer, units_percent(cell_as_real(cell)).text);
    else if (!whole)
        buffer_format(buffer, fabs(cell.real) >= 1e4 && fabs(cell.real) < 1e15 ? "%.0f" : "%.4g",
                      cell.real);
    else if (unit == UNIT_FLAG)
        buffer_string(buffer, value.digits ? "yes" : "no");
    else if (unit == UNIT_INSTANT)
        add_instant(buffer, value, trace);
    else if (unit == UNIT_SPAN)
        units_add_time(buffer, value.digits, value.decimals + NANOSECOND_DECIMALS);
    else if (unit == UNIT_BYTES && !value.decimals)
        units_add_bytes(buffer, value.digits);
    else if (unit == UNIT_COUNT && !value.decimals)
        units_add_count(buffer, value.digits);
    else
        number_add_decimal(buffer, value);
}

size_t cell_add_readable(Buffer *buffer, Cell cell, Unit unit, const Trace *trace)
{
    size_t from = buffer->count;
    if (cell.tag && cell_kind(cell) != CELL_TEXT) {
        add_figure(buffer, cell, unit, trace);
        return buffer->count - from;
    }
    if (!cell.tag || cell_plainness(cell, trace) == PLAIN_FOR_ALL) {
        buffer_add(buffer, cell_as_text(cell));
        return buffer->count - from;
    }
    Buffer scratch = {0};
    size_t width = utf8_add_measured(buffer, cell_shown_text(cell, trace, &scratch));
    if (scratch.at)
        buffer_free(&scratch);
    return width;
}
