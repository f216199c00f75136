/* Allocators of which one call fails. The linker sends the project's allocations here. */
#pragma once

#include <stdatomic.h>

/* The allocation that many from now fails, in this process or in any that is forked after the first
 * call of this. With 0, none does. Returns what was left of the last count, which is positive if
 * that allocation was never reached. */
long failing_after(long allocations);
/* Unless this is NULL, that allocation succeeds and sets the flag. */
void failing_raises(atomic_bool *flag);
/* What is left of the count. */
long failing_left(void);
