// Long loops call `tick`, which now and then lets the driver pause them, or end them by throwing.
#pragma once

#include <chrono>
#include <functional>

namespace search {

class Meter {
public:
    explicit Meter(std::function<void()> poll) : poll_(std::move(poll)) {}

    void tick() {
        if (++ticks_ % 16 || Clock::now() < next_poll_) return;
        poll_();
        next_poll_ = Clock::now() + INTERVAL;
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds INTERVAL{2};

    std::function<void()> poll_;
    Clock::time_point next_poll_ = Clock::now() + INTERVAL;
    unsigned ticks_ = 0;
};

}  // namespace search
