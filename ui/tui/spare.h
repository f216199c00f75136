/* Outliving a lack of memory. The process that loaded the trace stays behind as a spare, and a copy
 * of it browses; the two share the trace's pages. If memory runs out, on any thread, the copy ends
 * and takes its memory, locks and caches with it, and the spare makes another. */
#pragma once

/* There must be no other thread. It returns only in a copy, and again in a new one each time that
 * memory has run out. When a copy ends for another reason, the spare ends in the same way. If no
 * copy can be made, the spare itself returns, and a lack of memory then ends the program. Gives the
 * number of copies lost so far. */
unsigned spare_stand_by(void);
