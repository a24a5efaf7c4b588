// Recursion, floating point and unpredictable branches: a k-d tree. Needs libnanoflann-dev.
#include <array>
#include <cstdint>
#include <cstdio>
#include <nanoflann.hpp>
#include <vector>

namespace {

constexpr int Dimensions = 3, Points = 200000, Queries = 150000, Neighbours = 8;

using Point = std::array<float, Dimensions>;

struct Cloud {
    std::vector<Point> points;

    std::size_t kdtree_get_point_count() const {
        return points.size();
    }
    float kdtree_get_pt(std::size_t index, std::size_t dimension) const {
        return points[index][dimension];
    }
    template <class Box> bool kdtree_get_bbox(Box &) const {
        return false;
    }
};

Point next_point() {
    static std::uint32_t state = 1;
    Point point;
    for (float &coordinate : point) {
        state = state * 1664525U + 1013904223U;
        coordinate = static_cast<float>(state >> 8) / 65536.0F;
    }
    return point;
}

} // namespace

int main() {
    Cloud cloud;
    for (int i = 0; i < Points; i++)
        cloud.points.push_back(next_point());
    const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, Dimensions> tree(
        Dimensions, cloud);
    std::uint64_t sum = 0;
    for (int i = 0; i < Queries; i++) {
        std::array<std::uint32_t, Neighbours> indexes{};
        std::array<float, Neighbours> distances{};
        tree.knnSearch(next_point().data(), Neighbours, indexes.data(), distances.data());
        sum += indexes.back();
    }
    std::printf("%llu\n", static_cast<unsigned long long>(sum));
}
