/* Symbols as people read them. */
#include "base/demangle.h"
#include "base/signature.h"
#include "base/spelling.h"
#include "tests/unit/check.h"

static void check(const char *text, Spelling spelling, const char *expected)
{
    Buffer spelled = {0};
    spelling_add(&spelled, text_of(text), spelling);
    assert_string_equal(buffer_terminated(&spelled), expected);
    assert_true(spelling_is(text_of(text), text_of(expected)));
    buffer_free(&spelled);
}

TEST(procedures_of_modules)
{
    check("__particles_MOD_push_particles", SPELLING_SHOWN, "push_particles");
    check("__particles_MOD_push_particles", SPELLING_BRIEF, "particles::push_particles");
    check("__grid_MOD_fill._omp_fn.0", SPELLING_SHOWN, "fill._omp_fn.0");
    check("__grid.inner_MOD_fill", SPELLING_WHOLE, "grid.inner::fill");
    check("ocean_grid_mp_advect_", SPELLING_SHOWN, "advect");
    check("ocean_grid_mp_advect_", SPELLING_WHOLE, "ocean_grid::advect");
    check("main > __a_MOD_b (a.f90:3);c_mp_d_.", SPELLING_SHOWN, "main > b (a.f90:3);d.");
    assert_false(spelling_is(TEXT("__a_MOD_push"), TEXT("pus")));
}

TEST(other_names_are_left_alone)
{
    static const char *const NAMES[] = {
        "MAIN__",
        "aten::add_",
        "use_mp_barrier",
        "CALL_MP_X_",
        "__MOD_",
        "__a_MOD_",
        "_mp_",
        "__abc_d.._MOD_xyz",
        "_Z",
        "_Zebra",
        "TIME_ZONE",
        "void f<int>(int)",
        "Cycles in which allocation stalled(for any reason that has to do with resources at all)",
        "<module> (/usr/lib/python3.12/site-packages/some/long/path/of/a/package/module.py:1)",
        "a::b<c<d, with no end, and with so much more of it that it would have been shortened)"};
    for (size_t i = 0; i < COUNT(NAMES); i++)
        check(NAMES[i], SPELLING_SHOWN, NAMES[i]);
}

TEST(cxx_and_cuda)
{
    if (!demangle_knows_cxx())
        skip();
    check("_ZN6Domain5buildEid", SPELLING_SHOWN, "Domain::build(int, double)");
    check("_ZN6Domain5buildEid", SPELLING_BARE, "Domain::build");
    check("_Z4axpyIfEvPT_i", SPELLING_WHOLE, "void axpy<float>(float*, int)");
    check("_Z4axpyIfEvPT_i", SPELLING_SHOWN, "axpy<float>(float*, int)");
    check("__device_stub__Z4axpyPf", SPELLING_SHOWN, "axpy(float*) [stub]");
    check("_Z5solvev._omp_fn.0", SPELLING_BARE, "solve [clone ._omp_fn.0]");
    check("_ZNK3VecclEi", SPELLING_SHOWN, "Vec::operator()(int) const");
    check("_ZNK3VecclEi", SPELLING_BARE, "Vec::operator()");
    check("_ZlsIiEvR3OutT_", SPELLING_BARE, "operator<< <int>");
    check("_ZNK3VeccviEv", SPELLING_BARE, "Vec::operator int");
    check("_ZZ4mainENKUlvE_clEv", SPELLING_BARE, "main::{lambda()#1}::operator()");
    check("_ZN4Mesh4fillERSt6vectorIdSaIdEERKSt3mapIiS2_St4lessIiESaISt4pairIKiS2_EEE",
          SPELLING_SHOWN, "Mesh::fill(...)");
}

TEST(long_lists_give_way_from_the_inside)
{
    check("void at::native::vectorized_kernel<4, at::native::Add<long>, std::array<char*, 2ul> >("
          "int, at::native::Add<long>, std::array<char*, 2ul>)",
          SPELLING_SHOWN, "at::native::vectorized_kernel<4, Add<long>, array<char*, 2ul>>(...)");
    check("void (anonymous namespace)::reduce<512, ops::Reduction<float, ops::Mean<float, float, "
          "float, float, float, float>, unsigned int, float, 4> >(float*)",
          SPELLING_SHOWN, "reduce<512, Reduction<float, Mean<...>, unsigned int, float, 4>>(...)");
}

TEST(a_symbol_that_would_fill_the_memory_stays_mangled)
{
    Buffer symbol = {0};
    buffer_string(&symbol, "_Z1f1AIiiE");
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXY"; *digit; digit++)
        buffer_format(&symbol, "S_IS%c_S%c_E", *digit, *digit);
    check(buffer_terminated(&symbol), SPELLING_SHOWN, symbol.at);
    buffer_free(&symbol);
}

TEST(any_jumble_is_shortened_safely)
{
    static const char *const PIECES[] = {"<",  ">", "(",     ")",    "[",        "]",      "{", "}",
                                         "::", " ", "void ", "name", "operator", " const", ","};
    Buffer text = {0}, brief = {0};
    for (uint64_t round = 0; round < 20000; round++) {
        text.count = brief.count = 0;
        for (uint64_t i = 0; i <= round % 90; i++)
            buffer_string(&text, PIECES[hash_mix(round, i) % COUNT(PIECES)]);
        signature_add_brief(&brief, buffer_text(&text));
        assert_true(brief.count <= MAX(text.count, SIGNATURE_ROOM) * 3);
    }
    buffer_free(&text);
    buffer_free(&brief);
}

RUN_TESTS(cmocka_unit_test(procedures_of_modules), cmocka_unit_test(other_names_are_left_alone),
          cmocka_unit_test(cxx_and_cuda), cmocka_unit_test(long_lists_give_way_from_the_inside),
          cmocka_unit_test(a_symbol_that_would_fill_the_memory_stays_mangled),
          cmocka_unit_test(any_jumble_is_shortened_safely))
