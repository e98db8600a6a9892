#pragma once

// Spells out the parameters of a function that has another's signature, given only their number:
//   Result twin(YOKE_PARAMETERS_2(original)) { return original(YOKE_ARGUMENTS_2); }

#include <cstddef>
#include <tuple>

namespace yoke::test {

template <class Function>
struct SignatureOf;

template <class R, class... Parameters>
struct SignatureOf<R(Parameters...)> {
  using Result = R;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace yoke::test

#define YOKE_RESULT(f) yoke::test::SignatureOf<decltype(f)>::Result
#define YOKE_PARAMETER(f, i) yoke::test::SignatureOf<decltype(f)>::Parameter<i> a##i

#define YOKE_PARAMETERS_0(f)
#define YOKE_PARAMETERS_1(f) YOKE_PARAMETER(f, 0)
#define YOKE_PARAMETERS_2(f) YOKE_PARAMETERS_1(f), YOKE_PARAMETER(f, 1)
#define YOKE_PARAMETERS_3(f) YOKE_PARAMETERS_2(f), YOKE_PARAMETER(f, 2)
#define YOKE_PARAMETERS_4(f) YOKE_PARAMETERS_3(f), YOKE_PARAMETER(f, 3)
#define YOKE_PARAMETERS_5(f) YOKE_PARAMETERS_4(f), YOKE_PARAMETER(f, 4)
#define YOKE_PARAMETERS_6(f) YOKE_PARAMETERS_5(f), YOKE_PARAMETER(f, 5)
#define YOKE_PARAMETERS_7(f) YOKE_PARAMETERS_6(f), YOKE_PARAMETER(f, 6)
#define YOKE_PARAMETERS_8(f) YOKE_PARAMETERS_7(f), YOKE_PARAMETER(f, 7)
#define YOKE_PARAMETERS_9(f) YOKE_PARAMETERS_8(f), YOKE_PARAMETER(f, 8)
#define YOKE_PARAMETERS_10(f) YOKE_PARAMETERS_9(f), YOKE_PARAMETER(f, 9)
#define YOKE_PARAMETERS_11(f) YOKE_PARAMETERS_10(f), YOKE_PARAMETER(f, 10)
#define YOKE_PARAMETERS_12(f) YOKE_PARAMETERS_11(f), YOKE_PARAMETER(f, 11)
#define YOKE_PARAMETERS_13(f) YOKE_PARAMETERS_12(f), YOKE_PARAMETER(f, 12)
#define YOKE_PARAMETERS_14(f) YOKE_PARAMETERS_13(f), YOKE_PARAMETER(f, 13)

#define YOKE_ARGUMENTS_0
#define YOKE_ARGUMENTS_1 a0
#define YOKE_ARGUMENTS_2 YOKE_ARGUMENTS_1, a1
#define YOKE_ARGUMENTS_3 YOKE_ARGUMENTS_2, a2
#define YOKE_ARGUMENTS_4 YOKE_ARGUMENTS_3, a3
#define YOKE_ARGUMENTS_5 YOKE_ARGUMENTS_4, a4
#define YOKE_ARGUMENTS_6 YOKE_ARGUMENTS_5, a5
#define YOKE_ARGUMENTS_7 YOKE_ARGUMENTS_6, a6
#define YOKE_ARGUMENTS_8 YOKE_ARGUMENTS_7, a7
#define YOKE_ARGUMENTS_9 YOKE_ARGUMENTS_8, a8
#define YOKE_ARGUMENTS_10 YOKE_ARGUMENTS_9, a9
#define YOKE_ARGUMENTS_11 YOKE_ARGUMENTS_10, a10
#define YOKE_ARGUMENTS_12 YOKE_ARGUMENTS_11, a11
#define YOKE_ARGUMENTS_13 YOKE_ARGUMENTS_12, a12
#define YOKE_ARGUMENTS_14 YOKE_ARGUMENTS_13, a13
