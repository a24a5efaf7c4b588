// Code that runs before the runtime is loaded, and after main.
// RUN: %levels %cc
// RUN: %levels %cc -fPIC
static volatile int sink;

static int chosen(void) {
    return 0;  // expect count=1
}

static int (*resolve(void))(void) {  // expect count=1
    sink = 1;  // expect count=1
    return chosen;
}

int dispatched(void) __attribute__((ifunc("resolve")));

static void earliest(void) {
    for (int i = 0; i < 3; i++)
        sink = i;  // expect count=3
}

__attribute__((section(".preinit_array"), used)) static void (*const before_all)(void) = earliest;

__attribute__((constructor(101))) static void before(void) {
    sink = 2;  // expect count=1
}

__attribute__((destructor(101))) static void after(void) {
    sink = 3;  // expect count=1
}

int main(void) {
    return dispatched();  // expect count=1
}
