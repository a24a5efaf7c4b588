/* Functions that make very many calling paths. */
#ifndef DOUBLING_H
#define DOUBLING_H

/* Defines `name`, which reaches `below` by two paths. */
#define TWICE(name, below)                                \
    __attribute__((noinline)) static void name##a(void) { \
        below();                                          \
    }                                                     \
    __attribute__((noinline)) static void name(void) {    \
        name##a();                                        \
        below();                                          \
    }

#define TIMES_4(name, below) TWICE(name##x, below) TWICE(name, name##x)
#define TIMES_16(name, below) TIMES_4(name##y, below) TIMES_4(name, name##y)
#define TIMES_256(name, below) TIMES_16(name##z, below) TIMES_16(name, name##z)

#endif
