#include "base/demangle.h"

#include <setjmp.h>

/* nvcc calls a kernel's stub on the host by this and the kernel's symbol. */
#define CUDA_STUB "__device_stub_"

bool demangle_is_cxx(Text word)
{
    return text_starts(word, "_Z") || text_starts(word, CUDA_STUB "_Z");
}

#ifdef WITH_libsupcxx

/* <cxxabi.h> is for C++ only. The second is the first, with its text handed over in pieces. */
char *cxa_demangle(const char *symbol, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");
int cxa_demangle_pieces(const char *symbol, void (*take)(const char *, size_t, void *),
                        void *context) __asm__("__gcclibcxx_demangle_callback");

enum { LONGEST_SYMBOL = 1024 /* as in the library */, LONGEST_SIGNATURE = 1 << 16 };
enum { HARMLESS_REFERENCES = 8, NO_MEMORY = -1 };

typedef struct {
    size_t size;
    jmp_buf too_long;
} Measuring;

static void measure_piece(const char *piece, size_t size, void *context)
{
    (void)piece;
    Measuring *measuring = context;
    measuring->size += size;
    if (measuring->size > LONGEST_SIGNATURE)
        longjmp(measuring->too_long, 1);
}

/* Each reference to an earlier part can double the signature, so a short symbol could fill the
 * memory. Measuring allocates nothing, and can be left at any point. */
static bool is_bounded(const char *symbol)
{
    size_t references = 0;
    for (const char *at = symbol; *at; at++)
        references += *at == 'S' || *at == 'T';
    if (references <= HARMLESS_REFERENCES)
        return true;
    Measuring measuring = {0};
    if (setjmp(measuring.too_long))
        return false;
    return cxa_demangle_pieces(symbol, measure_piece, &measuring) == 0;
}

bool demangle_knows_cxx(void)
{
    return true;
}

bool demangle_cxx(Buffer *buffer, Text word)
{
    if (!demangle_is_cxx(word) || word.size > LONGEST_SYMBOL)
        return false;
    bool stub = text_take(&word, CUDA_STUB);
    char symbol[LONGEST_SYMBOL + 1];
    memcpy(symbol, word.at, word.size);
    symbol[word.size] = '\0';
    int status = 0;
    char *signature = is_bounded(symbol) ? cxa_demangle(symbol, NULL, NULL, &status) : NULL;
    if (status == NO_MEMORY)
        memory_exhausted();
    if (!signature)
        return false;
    buffer_string(buffer, signature);
    buffer_string(buffer, stub ? " [stub]" : "");
    free(signature);
    return true;
}

#else

bool demangle_knows_cxx(void)
{
    return false;
}

bool demangle_cxx(Buffer *buffer, Text word)
{
    (void)buffer;
    (void)word;
    return false;
}

#endif

/* Both compilers write names in small letters. gfortran adds suffixes such as ._omp_fn.0, and two
 * dots are where Extrae has cut a name short. */
static bool is_fortran_name(Text name)
{
    for (size_t i = 0; i < name.size; i++)
        if ((name.at[i] >= 'A' && name.at[i] <= 'Z') || (!is_word(name.at[i]) && name.at[i] != '.'))
            return false;
    return name.size && is_letter(name.at[0]) && !text_find(name, "..");
}

static Procedure split(Text word, const char *joint)
{
    const char *at = text_find(word, joint);
    if (!at)
        return (Procedure){0};
    Procedure found = {text_between(word.at, at), text_between(at + strlen(joint), text_end(word))};
    return is_fortran_name(found.module) && is_fortran_name(found.procedure) ? found
                                                                             : (Procedure){0};
}

Procedure demangle_fortran(Text word)
{
    if (text_take(&word, "__"))
        return split(word, "_MOD_");
    if (!word.size || word.at[word.size - 1] != '_')
        return (Procedure){0};
    word.size--;
    return split(word, "_mp_");
}
