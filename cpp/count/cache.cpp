#include "count/cache.hpp"

#include <algorithm>
#include <utility>

namespace search {
namespace {

uint32_t hash_of(const Cache::Key& key) {
    uint64_t hash = 0;
    for (uint32_t word : key) hash = mixed(hash, word);
    return uint32_t(hash >> 32);
}
uint64_t widened(uint32_t hash) { return uint64_t(hash) << 32; }

}  // namespace

// For each non-empty word of variables or of shortened clauses: its place, then its bits.
void Cache::make_key(const Splitter& splitter, Component component, Key& key) {
    key.clear();
    for (const Splitter::Slice& slice : splitter.slices(component)) {
        uint64_t bits = splitter.holds_variables(slice) ? slice.bits : slice.shortened;
        if (!bits) continue;
        key.push_back(slice.index);
        key.push_back(uint32_t(bits));
        key.push_back(uint32_t(bits >> 32));
    }
}

const Counted* Cache::find(const Key& key) {
    const uint32_t hash = hash_of(key);
    const uint32_t found = index_.slot(widened(hash), [&](uint32_t at) {
        const Entry& entry = entries_[at];
        return entry.hash == hash && !entry.discarded &&
               std::ranges::equal(key, keys_.part(entry.key_start, entry.key_size));
    });
    if (found == HashIndex::EMPTY) return nullptr;
    entries_[found].found = true;
    return &entries_[found].counted;
}

void Cache::store(const Key& key, const Counted& counted) {
    if (entries_.size() >= NONE / 2) evict();
    if (entries_.size() >= index_.room()) reindex(2 * entries_.size());
    const uint32_t hash = hash_of(key);
    index_.empty_slot(widened(hash)) = uint32_t(entries_.size());
    entries_.push_back({counted, clock_++, keys_.size(), uint32_t(key.size()), hash});
    keys_.append(key);
    heap_bytes_ += counted.z.heap_bytes();
}

void Cache::discard(uint64_t from, uint64_t until) {
    auto entry = std::ranges::lower_bound(entries_, from, {}, &Entry::date);
    for (; entry != entries_.end() && entry->date < until; ++entry) entry->discarded = true;
    // The index can take back its newest entries, so those go at once.
    for (; !entries_.empty() && entries_.back().discarded; entries_.pop_back()) {
        auto is_newest = [&](uint32_t at) { return at + 1 == entries_.size(); };
        index_.slot(widened(entries_.back().hash), is_newest) = HashIndex::EMPTY;
        keys_.cut_to(entries_.back().key_start);
        heap_bytes_ -= entries_.back().counted.z.heap_bytes();
    }
}

void Cache::evict() {
    size_t kept = 0, key_end = 0, newest = entries_.size() - entries_.size() / 4;
    heap_bytes_ = 0;
    for (size_t at = 0; at < entries_.size(); ++at) {
        Entry entry = std::move(entries_[at]);
        if (entry.discarded || (!entry.found && at < newest)) continue;
        entry.found = false;
        for (size_t i = 0; i < entry.key_size; ++i) keys_[key_end + i] = keys_[entry.key_start + i];
        entry.key_start = key_end;
        key_end += entry.key_size;
        heap_bytes_ += entry.counted.z.heap_bytes();
        entries_[kept++] = std::move(entry);
    }
    entries_.resize(kept);
    keys_.cut_to(key_end);
    reindex(kept);
}

void Cache::reindex(size_t room) {
    index_.reset(room);
    for (uint32_t at = 0; at < entries_.size(); ++at)
        index_.empty_slot(widened(entries_[at].hash)) = at;
}

}  // namespace search
