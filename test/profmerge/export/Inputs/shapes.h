#include <cstdlib>

extern void *volatile kept;

template <typename T>
struct Box {
    T value;
    bool operator<(const Box &other) const {
        kept = std::malloc(100); // </script> & "more"
        return value < other.value;
    }
};

void elsewhere();
