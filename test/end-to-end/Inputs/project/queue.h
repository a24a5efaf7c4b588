// The library of a small project, which the tests build in many ways.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)
void queue_push(int value);
int queue_pop(void);
#pragma GCC visibility pop

static inline int is_even(int value) {
    return value % 2 == 0; // expect count=17
}

#ifdef __cplusplus
}
#endif
