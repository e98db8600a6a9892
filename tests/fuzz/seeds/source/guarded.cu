#ifndef A
#define A
#pragma once
#include "a.h"  // x
#if B
#include <b.h>
#else
#include C
#endif
namespace n::m {
template <class T>
__global__ void __launch_bounds__(1) k(T (*a)[2], int b = 1) {
  R"x(/*)x";
}
}  // namespace n::m
input.cl : 3 : 1 : error
#endif
