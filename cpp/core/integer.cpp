#include "core/integer.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

namespace search {

using boost::multiprecision::cpp_int;

struct Integer::Big {
    cpp_int value;

    // `scratch` holds the result if the number is small.
    static const cpp_int& of(const Integer& number, cpp_int&& scratch = {}) {
        return number.big_ ? number.big_->value : (scratch = number.small_);
    }
    static bool fits_a_word(const cpp_int& value) {
        return value.backend().size() <= 2 && value >= INT64_MIN && value <= INT64_MAX;
    }
    static Integer integer(cpp_int value) {
        if (fits_a_word(value)) return value.convert_to<int64_t>();
        Integer result;
        result.big_.reset(new Big{std::move(value)});
        return result;
    }
};

void Integer::Delete::operator()(Big* big) const { delete big; }
Integer::Big* Integer::clone(const Big& big) { return new Big(big); }

size_t Integer::bytes_of(const Big& big) {
    return sizeof(Big) + sizeof(boost::multiprecision::limb_type) * big.value.backend().size();
}

Integer Integer::power_of_two(size_t exponent) {
    return exponent < 63 ? Integer(int64_t(1) << exponent) : Big::integer(cpp_int(1) << exponent);
}

Integer Integer::from_words(std::span<const uint64_t> words) {
    cpp_int value;
    import_bits(value, words.data(), words.data() + words.size(), 64, /*msv_first=*/false);
    return Big::integer(std::move(value));
}

Integer Integer::add(const Integer& a, const Integer& b) {
    return Big::integer(Big::of(a) + Big::of(b));
}

void Integer::add_to_big(const Integer& other) {
    cpp_int& value = big_->value += Big::of(other);
    if (Big::fits_a_word(value)) *this = value.convert_to<int64_t>();
}

Integer Integer::subtract(const Integer& a, const Integer& b) {
    return Big::integer(Big::of(a) - Big::of(b));
}

Integer Integer::multiply(const Integer& a, const Integer& b) {
    return Big::integer(Big::of(a) * Big::of(b));
}

int Integer::compare(const Integer& a, const Integer& b) { return Big::of(a).compare(Big::of(b)); }

std::pair<Integer, Integer> Integer::long_divide(const Integer& a, const Integer& b) {
    cpp_int quotient, remainder;
    divide_qr(Big::of(a), Big::of(b), quotient, remainder);
    return {Big::integer(std::move(quotient)), Big::integer(std::move(remainder))};
}

// Boost's own conversions of text take quadratic time, so these go through four-bit digits.
Integer Integer::from_hexadecimal(std::string_view text) {
    std::vector<uint8_t> digits;
    for (char letter : text.substr(text.find('x') + 1))
        digits.push_back(uint8_t(letter <= '9' ? letter - '0' : letter - 'a' + 10));
    cpp_int magnitude;
    import_bits(magnitude, digits.begin(), digits.end(), 4);
    return Big::integer(magnitude * (text.starts_with('-') ? -1 : 1));
}

std::string Integer::hexadecimal() const {
    std::vector<uint8_t> digits;
    export_bits(Big::of(*this), std::back_inserter(digits), 4);
    std::string text = *this < 0 ? "-" : "";
    for (uint8_t digit : digits) text += "0123456789abcdef"[digit];
    return text;
}

}  // namespace search
