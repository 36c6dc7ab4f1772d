// An array of plain values that grows by `realloc`, which remaps large blocks and copies nothing.
// A vector would touch twice its size on the way, and briefly need that much again.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace search {

template <class T>
class Pile {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Pile() = default;
    Pile(const Pile& other) { append({other.values_, other.size_}); }
    Pile(Pile&& other) noexcept { swap(other); }
    Pile& operator=(Pile other) noexcept {
        swap(other);
        return *this;
    }
    ~Pile() { std::free(values_); }

    size_t size() const { return size_; }
    T& operator[](size_t at) { return values_[at]; }
    const T& operator[](size_t at) const { return part(at, 1)[0]; }
    std::span<const T> part(size_t start, size_t size) const {
        assert(start + size <= size_);
        return {values_ + start, size};
    }

    // The values must lie elsewhere.
    void append(std::span<const T> values) {
        if (size_ + values.size() > room_) grow(2 * (size_ + values.size()));
        std::ranges::copy(values, values_ + size_);
        size_ += values.size();
    }
    void cut_to(size_t size) {
        assert(size <= size_);
        size_ = size;
    }

private:
    void grow(size_t room) {
        void* moved = std::realloc(values_, room * sizeof(T));
        if (!moved) throw std::bad_alloc();
        values_ = static_cast<T*>(moved);
        room_ = room;
    }
    void swap(Pile& other) noexcept {
        std::swap(values_, other.values_);
        std::swap(size_, other.size_);
        std::swap(room_, other.room_);
    }

    T* values_ = nullptr;
    size_t size_ = 0, room_ = 0;
};

}  // namespace search
