#include "base/memory.h"

void memory_exhausted(void)
{
    abort();
}
