#include "colouring/lists.hpp"

#include <algorithm>
#include <stdexcept>

#include "colouring/vertices.hpp"
#include "core/index.hpp"
#include "core/pages.hpp"

namespace search {
namespace {

// Each key has one slot, and a new entry replaces the old. Keys are compared whole.
template <class Set>
class Memo {
public:
    Memo(size_t colors, size_t memory)
        : colors_(colors), most_slots_(memory / 2 / (colors * sizeof(Set) + sizeof(Integer))) {
        resize(64);
    }

    const Integer* find(std::span<const Set> key) const {
        const size_t slot = slot_of(key);
        __builtin_prefetch(&values_[slot]);
        return std::ranges::equal(key, key_at(slot)) ? &values_[slot] : nullptr;
    }
    void store(std::span<const Set> key, Integer value) {
        if (++stored_ > values_.size() / 2 && 2 * values_.size() <= most_slots_)
            resize(2 * values_.size());
        put(key, std::move(value));
    }

private:
    template <class T>
    using Table = std::vector<T, HugePages<T>>;

    std::span<const Set> key_at(size_t slot) const { return {&keys_[slot * colors_], colors_}; }
    size_t slot_of(std::span<const Set> key) const {
        uint64_t hash = 0;
        for (const Set& set : key)
            for (uint64_t word : set.words) hash = mixed(hash, word);
        return hash >> (64 - std::countr_zero(values_.size()));
    }
    void put(std::span<const Set> key, Integer value) {
        const size_t slot = slot_of(key);
        std::ranges::copy(key, &keys_[slot * colors_]);
        values_[slot] = std::move(value);
    }
    // Keys ascend and hold a vertex, so a slot is free if its last set is empty.
    void resize(size_t slots) {
        Table<Set> keys(slots * colors_);
        Table<Integer> values(slots);
        std::swap(keys, keys_);
        std::swap(values, values_);
        for (size_t slot = 0; slot < values.size(); ++slot)
            if (std::span key(&keys[slot * colors_], colors_); key.back().any())
                put(key, std::move(values[slot]));
    }

    size_t colors_, most_slots_, stored_ = 0;
    Table<Set> keys_;
    Table<Integer> values_;
};

template <size_t WORDS>
class Counter final : public ListColouring {
public:
    Counter(const Graph& graph, uint32_t colors, bool exact, size_t memory)
        : colors_(colors),
          exact_(exact),
          neighbours_(graph.size()),
          memo_(colors, memory),
          stack_(colors * (3 * graph.size() + 3)) {
        for (uint32_t v = 0; v < graph.size(); ++v) {
            everything_ |= Set::only(v);
            for (uint32_t u : graph[v]) neighbours_[v] |= Set::only(u);
        }
    }

    Integer count(Meter& meter) override {
        meter_ = &meter;
        const Lists lists(stack_.data(), colors_);
        std::ranges::fill(lists, everything_);
        return count_rest(lists, everything_, everything_);
    }

private:
    static constexpr uint32_t BRANCHES_PER_TICK = 64;  // a tick costs as much as a branch

    using Set = Vertices<WORDS>;
    // For each colour, the vertices that may take it. What lies above on the stack is scratch.
    using Lists = std::span<Set>;

    Lists above(Lists lists) const { return {lists.data() + colors_, colors_}; }
    void spend(uint64_t steps_per_word) {
        (*meter_)[Work::listing] += steps_per_word * colors_ * WORDS;
    }

    // `suspects` holds every vertex that may have come to have a colour to itself.
    Integer count_rest(Lists lists, Set left, Set suspects) {
        if (!colour_forced(lists, left, suspects)) return 0;
        if (!exact_) drop_pure(lists, left, suspects);
        Integer product = 1;
        while (left.any() && product != 0) {
            const Set component = component_of(left, lists);
            left -= component;
            const Lists own = above(lists);
            for (uint32_t c = 0; c < colors_; ++c) own[c] = lists[c] & component;
            std::ranges::sort(own);
            product = product * count_component(own, component);
        }
        return product;
    }

    // Colours the vertices that have one colour left. False if one has none.
    bool colour_forced(Lists lists, Set& left, Set& suspects) {
        for (;;) {
            spend(2);
            Set some, several;
            for (const Set& takers : lists) {
                several |= some & takers;
                some |= takers;
            }
            if (some != left) return false;
            const Set forced = left - several;
            if (!forced.any()) return true;
            for (Set& takers : lists) {
                Set blocked;
                for (Set own = takers & forced; own.any();)
                    blocked |= neighbours_[own.take_least()];
                if ((blocked & takers & forced).any()) return false;
                suspects |= around(blocked & takers);
                takers -= blocked | forced;
            }
            left -= forced;
        }
    }

    void drop_pure(Lists lists, Set& left, Set suspects) {
        for (suspects &= left; suspects.any();) {
            spend(1);
            const uint32_t v = suspects.take_least();
            auto has_it_alone = [&](const Set& takers) {
                return takers.has(v) && !(takers & neighbours_[v]).any();
            };
            if (std::ranges::none_of(lists, has_it_alone)) continue;
            left -= Set::only(v);
            for (Set& takers : lists) takers &= left;
            suspects |= neighbours_[v] & left;
        }
    }

    Set around(Set vertices) const {
        Set result;
        while (vertices.any()) result |= neighbours_[vertices.take_least()];
        return result;
    }

    // Of the least vertex. Neighbours that share no colour are not joined.
    Set component_of(Set left, Lists lists) {
        Set reached = Set::only(left.least());
        for (Set queue = reached; queue.any() && reached != left;) {
            spend(1);
            const uint32_t v = queue.take_least();
            Set contenders;
            for (const Set& takers : lists)
                if (takers.has(v)) contenders |= takers;
            const Set fresh = (contenders & neighbours_[v]) - reached;
            reached |= fresh;
            queue |= fresh;
        }
        return reached;
    }

    Integer count_component(Lists lists, Set component) {
        spend(15);
        if (const Integer* known = memo_.find(lists)) {
            ++meter_->progress.cache_hits;
            return *known;
        }
        ++meter_->progress.nodes;
        const uint32_t v = component.least();
        Integer total = sum_over_sets({lists, v, component - Set::only(v)}, 0, 0);
        if (!exact_) total = Integer(0) - total;
        memo_.store(lists, total);
        return total;
    }

    struct Node {
        Lists lists;
        uint32_t vertex;
        Set others;
    };

    // The vertex takes the colours `taken`, and any from `first` on. For Z(-1), each counts -1.
    Integer sum_over_sets(const Node& node, uint32_t first, uint32_t taken) {
        while (first < colors_ && !node.lists[first].has(node.vertex)) ++first;
        if (first == colors_ || (exact_ && taken)) return taken ? count_branch(node, taken) : 0;
        uint32_t alike = 1;
        while (first + alike < colors_ && node.lists[first + alike] == node.lists[first]) ++alike;
        Integer total = sum_over_sets(node, first + alike, taken);
        int64_t ways = 1;
        for (uint32_t many = 1; many <= (exact_ ? 1 : alike); ++many) {
            ways = (exact_ ? ways : -ways) * (alike - many + 1) / int64_t(many);
            taken |= 1u << (first + many - 1);
            total += Integer(ways) * sum_over_sets(node, first + alike, taken);
        }
        return total;
    }

    Integer count_branch(const Node& node, uint32_t taken) {
        const Lists lists = above(node.lists);
        const Set near = neighbours_[node.vertex] & node.others;
        for (uint32_t c = 0; c < colors_; ++c) {
            lists[c] = node.lists[c] & node.others;
            if ((taken >> c) & 1) lists[c] -= near;
        }
        if (++branches_ % BRANCHES_PER_TICK == 0) meter_->tick();
        return count_rest(lists, node.others, near | around(near));
    }

    uint32_t colors_, branches_ = 0;
    bool exact_;
    Set everything_;
    std::vector<Set> neighbours_;
    Memo<Set> memo_;
    std::vector<Set> stack_;
    Meter* meter_ = nullptr;
};

}  // namespace

std::unique_ptr<ListColouring> ListColouring::of(Graph graph, uint32_t colors, bool exact,
                                                 size_t memory) {
    if (graph.size() > MOST_VERTICES || colors < 1 || colors > MOST_COLORS)
        throw std::invalid_argument("too many vertices or colours");
    if (graph.size() <= 128) return std::make_unique<Counter<2>>(graph, colors, exact, memory);
    return std::make_unique<Counter<4>>(graph, colors, exact, memory);
}

}  // namespace search
