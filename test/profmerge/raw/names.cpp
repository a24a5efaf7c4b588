// A function has its scope and parameters. A template has one name for all its instantiations.
// RUN: %cxx -std=c++20 %s -o app && ./app && profmerge merge | FileCheck %s
#include <string>
#include <type_traits>

namespace shop {
// CHECK-DAG: "shop::price(std::string const&, int)"
int price(const std::string &, int) {
    return 0;
}

template <class T>
struct Shelf {
    // CHECK-DAG: "shop::Shelf<...>::put(...)"
    void put(const T &) {}
    // CHECK-DAG: "shop::Shelf<...>::size() const"
    int size() const {
        return 0;
    }
    // CHECK-DAG: "shop::Shelf<...>::operator<(...) const"
    bool operator<(const Shelf &) const {
        return false;
    }
    // CHECK-DAG: "shop::Shelf<...>::operator ...() const"
    operator T() const {
        return T();
    }
};

// CHECK-DAG: "shop::operator<< <...>(...)"
template <class T>
void operator<<(Shelf<T> &, T) {}

// CHECK-DAG: "shop::each<...>(...)"
template <class... T>
void each(T...) {
    // CHECK-DAG: "shop::each<...>(...)::{lambda()#1}::operator()() const"
    [] { return 0; }();
}

// CHECK-DAG: "shop::enabled<...>(...)"
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
void enabled(T) {}

template <class T>
struct Crate {
    // CHECK-DAG: "shop::Crate<...>::constrained(...)"
    void constrained(T)
        requires(sizeof(T) > 1)
    {}
};
} // namespace shop

template <class T>
static void use() {
    shop::Shelf<T> shelf;
    shelf.put(shelf);
    shelf << T(shelf.size()) + T(shelf < shop::Shelf<T>());
    shop::each(T());
    shop::enabled(T());
    shop::Crate<T>().constrained(0);
}

int main() {
    use<int>();
    use<long>();
    shop::each();
    return shop::price("tea", 1);
}
