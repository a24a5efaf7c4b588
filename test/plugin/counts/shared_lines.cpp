// Which pieces of a line add up, and which do not.
// RUN: %levels %cxx -std=c++17
#include <type_traits>

static volatile int sink;

#define PAIR(name) static void name##_up() { sink = 1; } static void name##_down() { sink = 2; }
#define TWO_LOOPS for (int a = 0; a < 3; a++) sink = a; for (int b = 0; b < 6; b++) sink = b

PAIR(move)  // expect count=4

static void first() { sink = 1; } static void second() { sink = 2; }  // expect count=3

template <class T> static int pick(T) {  // expect count=6
    if constexpr (std::is_integral_v<T>) return 1; else return 2;  // expect count=4
}

struct Number {
    int value;
    friend Number operator+(Number a, Number b) { return {a.value + b.value}; }
};

template <class T> static T twice(T value) {
    return value + value;  // expect count=3
}

struct Base {
    virtual ~Base() = default;
};

struct Left : virtual Base {
    int member = sink;  // expect count=3
    Left() {  // expect count=3
        sink = 1;  // expect count=3
    }
    ~Left() override {  // expect count=3
        sink = 2;  // expect count=3
    }
};

struct Other {
    virtual void act() = 0;
    virtual ~Other() = default;
};

struct Both : Left, Other {  // expect count=none
    void act() override {  // expect count=1
        sink = 3;
    }
};

struct Tree {
    Tree *child;
    ~Tree() {  // expect count=3
        delete child;  // expect count=3
    }
};

struct Element {
    Element() { sink = 1; }  // expect count=12
    ~Element() { sink = 2; }  // expect count=12
};

static int start() { return sink; }
static int global = start();  // expect count=1

int main() {
    for (int i = 0; i < 4; i++) move_up();
    for (int i = 0; i < 3; i++) move_down(), first();
    second();
    for (int i = 0; i < 4; i++) pick(i);
    pick(1.0), pick(1.0F);
    twice(1), twice(2), twice(Number{3});
    TWO_LOOPS;  // expect count=7
    auto generic = [](auto value) {  // expect count=3
        sink = static_cast<int>(value);  // expect count=3
    };
    generic(1), generic(2L), generic(3.0);
    void (*plain)() = [] {  // expect count=2
        sink = 4;
    };
    plain(), plain();
    { Left left; }
    Element several[5];  // expect count=1
    delete[] new Element[7];  // expect count=1
    delete static_cast<Base *>(new Left);
    Other *volatile other = new Both;
    other->act();
    delete other;
    delete new Tree{new Tree{new Tree{nullptr}}};
    return global;
}
