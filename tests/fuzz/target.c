/* The libFuzzer entry. It is compiled once for each TARGET. */
#include "base/dict.h"
#include "tests/fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Text input = {(const char *)data, size};
    exercise(TARGET, input, dict_probe(0, input).head);
    return 0;
}
