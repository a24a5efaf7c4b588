// A default member initializer is summed over all the code that runs it.
// RUN: %cxx -std=c++20 -O1 -DOTHER_UNIT -c %s -o other.o
// RUN: %levels %cxx -std=c++20 other.o
// RUN: env LEVELS=-O2 %levels %cxx -std=c++20 other.o -fplugin-arg-lineprof-counting=plain
inline volatile int serial;

inline int next() {
    serial = serial + 1;
    return serial;
}

struct Shared {
    int id = next();  // expect count=5
    Shared() {}  // expect count=2
    explicit Shared(int);
};

#ifdef OTHER_UNIT
Shared::Shared(int) {}  // expect count=3
#else
struct Ticket {
    int id = next();  // expect count=7
    int fixed = 4;  // expect count=8
    int either = serial % 2 == 2  // expect count=8
                     ? next()  // expect count=0
                     : next() + 1;  // expect count=8
    int called = [] {  // expect count=8
        return next();  // expect count=8
    }();
    int seat;  // expect count=none
    Ticket() : seat(0) {}  // expect count=5
    explicit Ticket(int s) : seat(s) {}  // expect count=2
    Ticket(int i, int s) : id(i), seat(s) {}  // expect count=1
    explicit Ticket(char) : Ticket() {}  // expect count=2
};

struct OneLine { int id = next(); OneLine() {} explicit OneLine(int) {} };  // expect count=3

template <class T> struct Box {
    T id = next();  // expect count=3
    Box() {}
    template <class U> explicit Box(U) {}
};

struct Pair {
    int first = next();  // expect count=21
    int second = next() + next();  // expect count=22
};

struct Pairs {
    Pair left{}, right{};  // expect count=1
};

struct Base {
    explicit Base(int) {}
    explicit Base(long) {}
};

struct Heir : Base {  // expect count=none
    using Base::Base;
    int id = next();  // expect count=3
    Heir() : Base(0) {}
};

struct Root {
    int id = next();  // expect count=3
};

struct Middle : virtual Root {
    int id = next();  // expect count=3
};

struct Leaf : Middle {};

#define MEMBER(name) int name = next() > 0 ? next() : 0
struct FromMacro {
    MEMBER(id);  // expect count=2
    FromMacro() {}
    explicit FromMacro(int) {}
};

Pair globals[2] = {{}, {}};

// NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): only the constructors matter
int main() {
    Shared s1, s2, s3(1), s4(1), s5(1);
    Ticket t1, t2, t3, t4(1), t5(1), t6(1, 1), t7('a'), t8('a');
    OneLine o1, o2, o3(1);
    Box<int> b1, b2(1.0);
    Box<long> b3(1);
    Pair p1, p2{}, p3{}, p4{1};  // expect count=1
    Pair row[10] = {};  // expect count=1
    for (int i = 0; i < 4; i++)
        (void)Pair{};
    Pairs pairs{};
    Heir h1, h2(1), h3(1L);
    Middle m1, m2;
    Leaf leaf;
    FromMacro f1, f2(1);
    struct Local {
        int id = next();  // expect count=2
    } l1{}, l2;
}
// NOLINTEND(clang-analyzer-deadcode.DeadStores)
#endif
