#include "preprocess/gate.hpp"

namespace search {

// Enough for an XOR of six variables.
constexpr unsigned MOST_DECISIONS = 40;

bool GateFinder::find(std::span<const Clause> rests, std::vector<uint8_t>& used, uint64_t& work) {
    used.assign(rests.size(), false);
    decisions_ = 0;
    return refute(rests, used, work);
}

// DPLL that keeps only the clauses on which a conflict rests.
bool GateFinder::refute(std::span<const Clause> rests, std::vector<uint8_t>& used, uint64_t& work) {
    const size_t mark = trail_.size();
    auto blame = [&](uint32_t c) {
        used[c] = true;
        for (Literal literal : rests[c]) blamed_[literal] |= false_[literal];
    };
    auto undo = [&](size_t size) {
        for (; trail_.size() > size; trail_.pop_back()) {
            auto [literal, reason] = trail_.back();
            if (blamed_[literal] && reason != NONE) blame(reason);
            false_[literal] = blamed_[literal] = false;
        }
    };
    auto falsify = [&](Literal literal, uint32_t reason) {
        false_[literal] = true;
        trail_.emplace_back(literal, reason);
    };
    bool refuted = false;
    Literal decision = NONE;
    for (size_t before = NONE; before != trail_.size() && !refuted;) {
        before = trail_.size();
        decision = NONE;
        size_t shortest = NONE;
        for (uint32_t c = 0; c < rests.size() && !refuted; ++c) {
            size_t open = 0;
            Literal last = NONE;
            bool satisfied = false;
            for (Literal literal : rests[c]) {
                satisfied |= false_[negate(literal)];
                if (false_[literal]) continue;
                ++open;
                last = literal;
            }
            work += rests[c].size();
            if (satisfied) continue;
            if (!open) {
                refuted = true;
                blame(c);
            } else if (open == 1) {
                falsify(negate(last), c);
            } else if (open < shortest) {
                shortest = open;
                decision = last;
            }
        }
    }
    if (!refuted && decision != NONE && ++decisions_ <= MOST_DECISIONS) {
        for (Literal literal : {decision, negate(decision)}) {
            falsify(literal, NONE);
            refuted = refute(rests, used, work);
            bool mattered = blamed_[literal];
            undo(trail_.size() - 1);
            if (!refuted || !mattered) break;
        }
    }
    undo(mark);
    return refuted;
}

}  // namespace search
