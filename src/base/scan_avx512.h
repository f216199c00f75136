/* The scanner's loops that gain most from AVX-512, which can move any byte of a vector to any
 * place. Only scan.c calls them, and they do what scan.h says of their like. */
#pragma once

#include "base/scanned.h"

#if defined(__x86_64__) && (__GNUC__ >= 10 || defined(__clang__))
#define SCAN_AVX512
#endif

bool avx512_is_there(void);
void avx512_lines(Text text, Ids *ends);
/* Returns false unless every line is regular and no field has more than 16 digits. */
bool avx512_regular_numbers(Text text, NumberLines *numbers);
void avx512_starts(const char *line, const char *text, const uint32_t *ends, size_t count,
                   size_t decimals, LineStart *starts);
