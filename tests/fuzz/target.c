/* The libFuzzer entry. The program is named fuzz-TARGET. */
#include "base/dict.h"
#include "tests/fuzz/exercise.h"

#include <errno.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text input = {(const char *)data, size};
    exercise(program_invocation_short_name + strlen("fuzz-"), input, dict_probe(0, input).head);
    return 0;
}
