// The variables that the solver may still decide, most active first.
#pragma once

#include "core/formula.hpp"

namespace search {

class ActivityHeap {
public:
    explicit ActivityHeap(uint32_t variables) : activity_(variables), position_(variables, NONE) {}

    // Relative to a bump made now.
    double activity(Variable variable) const { return activity_[variable] / increment_; }
    bool empty() const { return heap_.empty(); }

    void bump(Variable variable) {
        activity_[variable] += increment_;
        if (position_[variable] != NONE) rise(variable, position_[variable]);
    }
    void decay() {
        if ((increment_ /= 0.95) < 1e100) return;
        for (double& activity : activity_) activity /= increment_;
        increment_ = 1;
    }
    void insert(Variable variable) {
        if (position_[variable] != NONE) return;
        heap_.push_back(variable);
        rise(variable, heap_.size() - 1);
    }
    Variable pop() {
        Variable top = heap_[0], last = heap_.back();
        heap_.pop_back();
        if (!heap_.empty()) sink(last);
        position_[top] = NONE;
        return top;
    }
    void clear() {
        for (Variable variable : heap_) position_[variable] = NONE;
        heap_.clear();
    }

private:
    void place(Variable variable, size_t at) { position_[heap_[at] = variable] = uint32_t(at); }
    void rise(Variable variable, size_t at) {
        for (; at && activity_[heap_[(at - 1) / 2]] < activity_[variable]; at = (at - 1) / 2)
            place(heap_[(at - 1) / 2], at);
        place(variable, at);
    }
    void sink(Variable variable) {
        size_t at = 0;
        for (size_t child; (child = 2 * at + 1) < heap_.size(); at = child) {
            child +=
                child + 1 < heap_.size() && activity_[heap_[child + 1]] > activity_[heap_[child]];
            if (activity_[heap_[child]] <= activity_[variable]) break;
            place(heap_[child], at);
        }
        place(variable, at);
    }

    std::vector<double> activity_;
    std::vector<uint32_t> position_;
    std::vector<Variable> heap_;
    double increment_ = 1;
};

}  // namespace search
