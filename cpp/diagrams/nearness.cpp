#include "diagrams/nearness.hpp"

#include <algorithm>
#include <bit>

namespace diagrams {
namespace {

constexpr size_t MOST_WORDS = 8;

}  // namespace

Nearness::Nearness(const Bdd& bdd, std::span<const uint8_t> costs, size_t memory, Meter& meter)
    : bdd_(bdd),
      meter_(meter),
      words_(std::min<size_t>(
          {bdd.levels() / 64 + 1, MOST_WORDS, memory / 2 / sizeof(Forced) / bdd.nodes.size()})),
      forced_(words_ * bdd.nodes.size()),
      memo_(memory / 2) {
    for (Variable v : bdd.order) costs_.push_back(costs[v]);
    std::fill_n(forced_.begin(), words_, Forced{~0ull, ~0ull});  // NEVER forces everything
    for (size_t edge = ALWAYS + 1; edge < bdd.nodes.size(); ++edge) {
        const auto [level, low, high] = bdd.nodes[edge];
        for (size_t word = 0; word < words_; ++word)
            for (int value : {0, 1})
                forced_[edge * words_ + word][value] =
                    forced_[low * words_ + word][value] & forced_[high * words_ + word][value];
        const size_t height = bdd.levels() - 1 - level;
        if ((low == NEVER || high == NEVER) && height / 64 < words_)
            forced_[edge * words_ + height / 64][low == NEVER] |= 1ull << height % 64;
    }
}

bool Nearness::is_plainly_apart(Edge f, Edge g, int budget) const {
    if (f == NEVER || g == NEVER) return true;
    int clashes = 0;
    for (size_t word = 0; word < words_; ++word) {
        const Forced &one = forced_[f * words_ + word], &other = forced_[g * words_ + word];
        clashes += std::popcount((one[0] & other[1]) | (one[1] & other[0]));
    }
    return clashes > budget || memo_.find(std::min(f, g), std::max(f, g), budget) == 0;
}

void Nearness::note_apart(Edge f, Edge g, int budget) {
    memo_.store(std::min(f, g), std::max(f, g), budget, false);
}

bool Nearness::within(Edge f, Edge g, int budget) {
    if (f > g) std::swap(f, g);
    if (f <= ALWAYS || f == g) return f != NEVER;
    if (is_plainly_apart(f, g, budget)) return false;
    if (memo_.find(f, g, budget) != NONE) return true;
    if (++meter_[Work::diagrams] % 256 == 0) meter_.tick();
    const Level top = std::min(bdd_.nodes[f].level, bdd_.nodes[g].level);
    const bool is_near = any_of_cases(f, g, budget, [&](bool a, bool b, int left) {
        return within(bdd_.cofactor(f, top, a), bdd_.cofactor(g, top, b), left);
    });
    return memo_.store(f, g, budget, is_near);
}

}  // namespace diagrams
