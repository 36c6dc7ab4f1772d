#include "core/integer.hpp"

#include <algorithm>
#include <bit>

namespace search {

Integer::Digits Integer::digits() const {
    if (big_) return *big_;
    Digits result;
    for (uint64_t rest = small_ < 0 ? -uint64_t(small_) : uint64_t(small_); rest; rest >>= 32)
        result.push_back(uint32_t(rest));
    return result;
}

Integer Integer::from(int sign, Digits digits) {
    while (!digits.empty() && !digits.back()) digits.pop_back();
    if (digits.size() < 2 || (digits.size() == 2 && !(digits[1] >> 31))) {
        digits.resize(2);
        return sign * int64_t(uint64_t(digits[1]) << 32 | digits[0]);
    }
    Integer result = sign;
    result.big_ = std::make_unique<Digits>(std::move(digits));
    return result;
}

Integer Integer::power_of_two(size_t exponent) {
    if (exponent < 63) return int64_t(1) << exponent;
    Digits digits(exponent / 32 + 1);
    digits.back() = uint32_t(1) << exponent % 32;
    return from(1, std::move(digits));
}

Integer Integer::add(const Integer& a, const Integer& b, int sign_of_b) {
    Digits larger = a.digits(), smaller = b.digits();
    int sign = a.sign(), other_sign = b.sign() * sign_of_b;
    size_t length = std::max(larger.size(), smaller.size()) + 1;
    larger.resize(length);
    smaller.resize(length);
    if (std::lexicographical_compare(larger.rbegin(), larger.rend(), smaller.rbegin(),
                                     smaller.rend())) {
        std::swap(larger, smaller);
        std::swap(sign, other_sign);
    }
    int64_t carry = 0;
    for (size_t i = 0; i < length; ++i) {
        carry += int64_t(larger[i]) + sign * other_sign * int64_t(smaller[i]);
        larger[i] = uint32_t(carry);
        carry >>= 32;
    }
    return from(sign, std::move(larger));
}

Integer Integer::multiply(const Integer& a, const Integer& b) {
    Digits left = a.digits(), right = b.digits(), product(left.size() + right.size());
    for (size_t i = 0; i < left.size(); ++i) {
        uint64_t carry = 0;
        for (size_t j = 0; j < right.size(); ++j) {
            carry += uint64_t(left[i]) * right[j] + product[i + j];
            product[i + j] = uint32_t(carry);
            carry >>= 32;
        }
        product[i + right.size()] = uint32_t(carry);
    }
    return from(a.sign() * b.sign(), std::move(product));
}

// Knuth's Algorithm D (TAOCP 4.3.1). With the divisor scaled until its top bit is set, a digit of
// the quotient guessed from the leading digits is at most two too large.
std::pair<Integer, Integer> Integer::long_divide(const Integer& a, const Integer& b) {
    if (a < b) return {0, a};
    const Integer scale = power_of_two(std::countl_zero(b.digits().back()));
    const Digits divisor = (b * scale).digits();
    Digits rest = (a * scale).digits();
    rest.push_back(0);
    const size_t length = divisor.size();
    Digits quotient(rest.size() - length);
    for (size_t place = quotient.size(); place--;) {
        uint32_t* window = &rest[place];
        const uint64_t leading = uint64_t(window[length]) << 32 | window[length - 1];
        uint64_t guess = std::min<uint64_t>(leading / divisor.back(), UINT32_MAX);
        uint64_t borrow = 0;
        for (size_t i = 0; i < length; ++i) {
            const uint64_t taken = guess * divisor[i] + borrow;
            borrow = (taken >> 32) + (window[i] < uint32_t(taken));
            window[i] -= uint32_t(taken);
        }
        int64_t top = int64_t(window[length]) - int64_t(borrow);
        for (; top < 0; --guess) {
            uint64_t carry = 0;
            for (size_t i = 0; i < length; ++i) {
                carry += uint64_t(window[i]) + divisor[i];
                window[i] = uint32_t(carry);
                carry >>= 32;
            }
            top += int64_t(carry);
        }
        assert(top == 0);
        quotient[place] = uint32_t(guess);
    }
    Integer whole = from(1, std::move(quotient));
    return {whole, a - whole * b};
}

Integer Integer::from_hexadecimal(std::string_view text) {
    const int sign = text.starts_with('-') ? -1 : 1;
    text.remove_prefix(text.find('x') + 1);
    Digits digits(text.size() / 8 + 1);
    for (size_t nibble = 0; nibble < text.size(); ++nibble) {
        const char letter = text[text.size() - 1 - nibble];
        const uint32_t value = letter <= '9' ? letter - '0' : letter - 'a' + 10;
        digits[nibble / 8] |= value << 4 * (nibble % 8);
    }
    return from(sign, std::move(digits));
}

std::string Integer::hexadecimal() const {
    std::string text = small_ < 0 ? "-0" : "0";
    Digits all = digits();
    for (size_t nibble = 8 * all.size(); nibble--;)
        text += "0123456789abcdef"[all[nibble / 8] >> 4 * (nibble % 8) & 15];
    return text;
}

}  // namespace search
