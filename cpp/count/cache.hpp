// Remembers finished components. Keys are compared whole; the hash only finds the entry.
//
// A component's formula is fixed by its variables and by which clauses have lost a literal: a
// clause with all its variables in the component is there in any case.
#pragma once

#include "core/index.hpp"
#include "core/integer.hpp"
#include "count/split.hpp"
#include "trace/trace.hpp"

namespace search {

struct Counted {
    Integer z;
    NodeId node = NONE;  // NONE when there is no solution; z = 0 does not say so
    bool empty() const { return node == NONE; }
};

class Cache {
public:
    using Key = std::vector<uint32_t>;
    static void make_key(const Splitter& splitter, Component component, Key& key);

    const Counted* find(const Key& key);
    void store(const Key& key, const Counted& counted);

    // Entries are dated by a clock that each `store` advances.
    uint64_t now() const { return clock_; }
    void discard(uint64_t from, uint64_t until);
    // Keeps the newest quarter, and the older entries that were found since the last eviction.
    void evict();
    bool empty() const { return entries_.empty(); }
    // The vector of entries briefly needs its size again when it grows.
    size_t bytes() const {
        return 2 * sizeof(Entry) * entries_.size() + 4 * keys_.size() + index_.bytes() +
               heap_bytes_;
    }

private:
    struct Entry {
        Counted counted;
        uint64_t date;
        size_t key_start;
        uint32_t key_size, hash;  // the high half
        bool found = false, discarded = false;
    };

    void reindex(size_t room);

    std::vector<Entry> entries_;  // oldest first
    Pile<uint32_t> keys_;
    HashIndex index_;
    uint64_t clock_ = 0;
    size_t heap_bytes_ = 0;
};

}  // namespace search
