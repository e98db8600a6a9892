#pragma once

// A raw function calls through its slot: a pointer that starts at a stub, which puts the library's own
// function there on first use. Another thread may do so meanwhile. A macro, so that no template is made for
// each slot.
#if defined(__GNUC__) || defined(__clang__)
#define YOKE_DETAIL_SLOT(slot) __atomic_load_n(&(slot), __ATOMIC_ACQUIRE)
#else
#define YOKE_DETAIL_SLOT(slot) (*const_cast<volatile decltype(slot)*>(&(slot)))
#endif

static_assert(sizeof(void*) == 8,
              "yoke's bindings have the layouts and the calling convention of 64-bit platforms");
