/* The columns of the waits view that say where in the program the call is. */
#pragma once

#include "analysis/wait_sums.h"
#include "views/view.h"

typedef struct {
    WaitSites sites;
    size_t first; /* column */
    bool wanted;  /* some option or the output reads them */
    bool apart;   /* rows are grouped or filtered by them, so each row must have only one */
    bool noted;
} SiteColumns;

/* Adds the columns, and makes what is needed to fill them if they are wanted. */
USE_RESULT bool wait_site_columns_add(SiteColumns *columns, Scope *scope, Table *table);
/* Fills them in for the table's last row. */
void wait_site_columns_fill(SiteColumns *columns, Table *table, const Waits *waits,
                            const WaitSum *sum);
