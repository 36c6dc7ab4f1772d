// Integers of any size. Boost.Multiprecision does the arithmetic of large ones. Most counts fit a
// machine word, where this wrapper is several times as fast and half the size.
#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace search {

class Integer {
public:
    Integer(int64_t value = 0) : small_(value) {}
    Integer(const Integer& other)
        : small_(other.small_), big_(other.big_ ? clone(*other.big_) : nullptr) {}
    Integer(Integer&&) = default;
    Integer& operator=(const Integer& other) { return *this = Integer(other); }
    Integer& operator=(Integer&&) = default;

    static Integer power_of_two(size_t exponent);
    // Unsigned, and the lowest word first.
    static Integer from_words(std::span<const uint64_t> words);
    // As Python writes it: 0x1f or -0x1f.
    static Integer from_hexadecimal(std::string_view text);

    friend Integer operator+(const Integer& a, const Integer& b) {
        int64_t sum;
        if (a.big_ || b.big_ || __builtin_add_overflow(a.small_, b.small_, &sum)) return add(a, b);
        return sum;
    }
    // A large sum keeps its memory.
    Integer& operator+=(const Integer& other) {
        if (big_) add_to_big(other);
        else *this = *this + other;
        return *this;
    }
    friend Integer operator-(const Integer& a, const Integer& b) {
        int64_t rest;
        if (a.big_ || b.big_ || __builtin_sub_overflow(a.small_, b.small_, &rest))
            return subtract(a, b);
        return rest;
    }
    friend Integer operator*(const Integer& a, const Integer& b) {
        int64_t product;
        if (a.big_ || b.big_ || __builtin_mul_overflow(a.small_, b.small_, &product))
            return multiply(a, b);
        return product;
    }
    friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
        return a.big_ || b.big_ ? compare(a, b) <=> 0 : a.small_ <=> b.small_;
    }
    friend bool operator==(const Integer& a, const Integer& b) { return (a <=> b) == 0; }

    // Quotient and remainder, for a >= 0 and b > 0.
    friend std::pair<Integer, Integer> divide(const Integer& a, const Integer& b) {
        assert(a >= 0 && b > 0);
        if (a.big_ || b.big_) return long_divide(a, b);
        return {a.small_ / b.small_, a.small_ % b.small_};
    }

    // The value, which the caller knows to index something in memory.
    size_t index() const {
        assert(!big_ && small_ >= 0);
        return size_t(small_);
    }
    size_t heap_bytes() const { return big_ ? bytes_of(*big_) : 0; }
    std::string hexadecimal() const;

private:
    struct Big;
    struct Delete {
        void operator()(Big* big) const;
    };

    static Big* clone(const Big& big);
    static size_t bytes_of(const Big& big);
    static Integer add(const Integer& a, const Integer& b);
    void add_to_big(const Integer& other);
    static Integer subtract(const Integer& a, const Integer& b);
    static Integer multiply(const Integer& a, const Integer& b);
    static int compare(const Integer& a, const Integer& b);
    static std::pair<Integer, Integer> long_divide(const Integer& a, const Integer& b);

    int64_t small_;                     // the value, unless big_ holds it
    std::unique_ptr<Big, Delete> big_;  // only for a value that does not fit
};

}  // namespace search
