// Message passing on any factor graph whose factors are layered diagrams (see diagrams.py).
//
// One forward and one backward pass over a diagram give the messages to all of its variables, in
// time proportional to the diagram and not to its table. reference.py has the same equations on
// plain tables.
#pragma once

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>
#include <vector>

#include "bp/semirings.hpp"
#include "bp/sweep.hpp"
#include "core/rows.hpp"

namespace approx {

using graphs::Rows;

struct FactorGraph {
    std::vector<int32_t> sizes;  // states of each variable
    Rows scopes;                 // none is empty
    Rows widths;                 // for each diagram, the number of nodes in each layer
    Rows cells;                  // for each diagram, its layers end to end
    std::vector<int32_t> diagram_of;
    // A factor's weights belong to the cells of its last layer. They start here, or -1 for none.
    std::vector<int64_t> weights_at;
    std::vector<double> weights;
    bool is_signed;  // state s is the set of values with bit mask s + 1
};

template <class Ring>
class Trellis {
    using Value = typename Ring::Value;

public:
    explicit Trellis(FactorGraph factor_graph) : graph(std::move(factor_graph)) {
        for (int32_t size : graph.sizes) state_at.push_back(state_at.back() + size);
        for (int32_t v : graph.scopes.items)
            message_at.push_back(message_at.back() + graph.sizes[v]);
        messages.assign(message_at.back(), Ring::one());
        products.resize(state_at.back());
        walk_breadth_first();
        multiply_messages();
    }

    bool is_forest() const {
        return graph.scopes.items.size() + roots.size() == graph.sizes.size() + walk.size();
    }

    // Exact on a forest: leaves to roots and back, with no normalisation.
    void pass_twice() {
        for (auto step = walk.rbegin(); step != walk.rend(); ++step) send(*step, true);
        for (Step step : walk) send(step, false);
        is_exact = true;
    }

    // BP(-1) starts from single values, since all-ones is a fixed point that says nothing.
    void start_from_singletons() {
        for (int32_t factor = 0; factor < graph.scopes.size(); ++factor) {
            gather(factor, [](int32_t, int64_t, int32_t state) {
                return std::has_single_bit(unsigned(state + 1)) ? Ring::one() : Ring::zero();
            });
            reply(factor);
            normalise_replies(factor);
            std::copy(replies.begin(), replies.end(), &messages[first_entry(factor)]);
        }
        multiply_messages();
    }

    // Returns the largest undamped change.
    double sweep(Sweep pass) {
        double change = 0;
        for (int32_t factor : pass.order) {
            gather_cavities(factor);
            // Messages that contradict each other ever more firmly stand still once their small
            // entries reach the bound. That is no fixed point of the equations.
            if (Ring::rests_on_bound(reply(factor))) change = infinity;
            normalise_replies(factor);
            for_each_edge(factor, [&](int32_t v, int64_t at, int64_t local) {
                change = std::max(change, distance(graph.sizes[v], at, local));
                for (int32_t state = 0; state < graph.sizes[v]; ++state) {
                    Value fresh = replies[local + state];
                    const Value old = messages[at + state];
                    // A zero is a deduction, which damping must not blur.
                    if (pass.damping > 0 && !Ring::is_zero(fresh) && !Ring::is_zero(old))
                        fresh = Ring::mix(fresh, old, pass.damping);
                    if (!pass.flooding) products[state_at[v] + state].replace(old, fresh);
                    messages[at + state] = fresh;
                }
            });
        }
        multiply_messages();
        return change;
    }

    // The sign (0 for the semiring's zero) and logarithm of the total, and the least share of its
    // terms that a variable's signed sum keeps.
    std::tuple<int, double, double> total() {
        int sign = 1;
        long double logarithm = 0;
        double least_share = 1;
        auto multiply = [&](Value x, int64_t power) {
            if (Ring::is_zero(x)) sign = 0;
            else logarithm += (long double)(power)*Ring::logarithm(x);
            if (power % 2) sign *= Ring::sign(x);
        };
        if (is_exact) {
            for (int32_t v : roots) multiply(variable_sum(v), 1);
            return {sign, double(logarithm), least_share};
        }
        for (int32_t factor = 0; factor < graph.scopes.size(); ++factor) {
            gather_cavities(factor);
            multiply(reply(factor), 1);
        }
        for (int32_t v = 0; v < variables(); ++v) {
            const Value sum = variable_sum(v);
            multiply(sum, 1 - int64_t(factors_of[v].size()));
            for (int32_t state = 0; sign && graph.is_signed && state < graph.sizes[v]; ++state) {
                const double share = Ring::logarithm(sum) - Ring::logarithm(belief(v, state));
                least_share = std::min(least_share, std::exp(share));
            }
        }
        return {sign, double(logarithm), least_share};
    }

    // Every variable's marginal over the total, end to end. The total is not zero.
    std::vector<double> beliefs() const {
        std::vector<double> result;
        for (int32_t v = 0; v < variables(); ++v) {
            const Value sum = variable_sum(v);
            for (int32_t state = 0; state < graph.sizes[v]; ++state)
                result.push_back(double(Ring::over(belief(v, state), sum)));
        }
        return result;
    }

    // A state for each variable, or nothing at a dead end. Each choice is made given the earlier
    // ones, so that ties on a tree cannot mix two best configurations.
    std::vector<int32_t> decode() {
        std::vector<int32_t> chosen(variables(), -1);
        auto choose = [&](int32_t v, auto score) {
            chosen[v] = 0;
            for (int32_t state = 1; state < graph.sizes[v]; ++state)
                if (score(chosen[v]) < score(state)) chosen[v] = state;
        };
        for (int32_t v : roots) choose(v, [&](int32_t state) { return belief(v, state); });
        for (Step step : walk) {
            gather(step.factor, [&](int32_t v, int64_t at, int32_t state) {
                if (chosen[v] < 0) return cavity(v, at, state);
                return chosen[v] == state ? Ring::one() : Ring::zero();
            });
            if (Ring::is_zero(reply(step.factor))) return {};
            int32_t node = 0;
            const auto scope = graph.scopes[step.factor];
            for (size_t k = 0; k < scope.size(); ++k) {
                const Layer& layer = layers[k];
                const int64_t row = int64_t(node) * layer.states;
                choose(scope[k], [&](int32_t state) {
                    return Ring::times(incoming[layer.local + state], onward(layer, row + state));
                });
                node = layer.cells[row + chosen[scope[k]]];
            }
        }
        return chosen;
    }

private:
    // A product from which any one term can be divided out again, zeros included.
    struct Product {
        Value nonzero;
        int32_t zeros;

        void include(Value x) {
            if (Ring::is_zero(x)) ++zeros;
            else nonzero = Ring::times(nonzero, x);
        }

        Product without(Value x) const {
            if (Ring::is_zero(x)) return {nonzero, zeros - 1};
            return {Ring::over(nonzero, x), zeros};
        }

        void replace(Value old, Value fresh) { (*this = without(old)).include(fresh); }
        Value value() const { return zeros ? Ring::zero() : nonzero; }
    };

    struct Step {
        int32_t factor, parent;
    };

    struct Layer {
        const int32_t* cells;
        const double* weights;
        int32_t width, states;
        int64_t first_node, local;
    };

    FactorGraph graph;
    Rows factors_of;
    std::vector<int32_t> roots;
    std::vector<Step> walk;
    std::vector<int64_t> state_at{0}, message_at{0};
    std::vector<Value> messages;  // from factor to variable
    std::vector<Product> products;
    bool is_exact = false;

    // Scratch space for the factor at hand.
    std::vector<Layer> layers;
    std::vector<Value> incoming, replies, forward, backward;

    int32_t variables() const { return int32_t(graph.sizes.size()); }
    int64_t first_entry(int32_t factor) const { return message_at[graph.scopes.starts[factor]]; }
    Value belief(int32_t v, int32_t state) const { return products[state_at[v] + state].value(); }

    Value cavity(int32_t v, int64_t at, int32_t state) const {
        return products[state_at[v] + state].without(messages[at + state]).value();
    }

    Value variable_sum(int32_t v) const {
        Value sum = Ring::zero();
        for (int32_t state = 0; state < graph.sizes[v]; ++state)
            sum = Ring::plus(sum, belief(v, state));
        return sum;
    }

    // Calls visit(variable, place in `messages`, place in the scratch space).
    void for_each_edge(int32_t factor, auto visit) const {
        for (int64_t e = graph.scopes.starts[factor]; e < graph.scopes.starts[factor + 1]; ++e)
            visit(graph.scopes.items[e], message_at[e], message_at[e] - first_entry(factor));
    }

    void walk_breadth_first() {
        factors_of = graph.scopes.transposed(variables());
        std::vector<bool> reached(variables()), walked(graph.scopes.size());
        std::vector<int32_t> queue;
        for (int32_t root = 0; root < variables(); ++root) {
            if (reached[root]) continue;
            roots.push_back(root);
            reached[root] = true;
            queue.assign(1, root);
            for (size_t head = 0; head < queue.size(); ++head)
                for (int32_t factor : factors_of[queue[head]]) {
                    if (walked[factor]) continue;
                    walked[factor] = true;
                    walk.push_back({factor, queue[head]});
                    for (int32_t v : graph.scopes[factor]) {
                        if (!reached[v]) queue.push_back(v);
                        reached[v] = true;
                    }
                }
        }
    }

    void multiply_messages() {
        for (int32_t v = 0; v < variables(); ++v)
            for (int32_t state = 0; state < graph.sizes[v]; ++state) {
                const bool negative =
                    graph.is_signed && std::popcount(unsigned(state + 1)) % 2 == 0;
                products[state_at[v] + state] = {negative ? Value(-1.0) : Ring::one(), 0};
            }
        for (size_t e = 0; e < graph.scopes.items.size(); ++e) {
            const int32_t v = graph.scopes.items[e];
            for (int32_t state = 0; state < graph.sizes[v]; ++state)
                products[state_at[v] + state].include(messages[message_at[e] + state]);
        }
    }

    void gather(int32_t factor, auto entry) {
        incoming.clear();
        for_each_edge(factor, [&](int32_t v, int64_t at, int64_t) {
            for (int32_t state = 0; state < graph.sizes[v]; ++state)
                incoming.push_back(entry(v, at, state));
        });
    }

    void gather_cavities(int32_t factor) {
        gather(factor, [&](int32_t v, int64_t at, int32_t state) { return cavity(v, at, state); });
    }

    // Fills `layers`, and returns the number of the one node below the last.
    int64_t lay_out(int32_t factor) {
        const int32_t* cells = graph.cells[graph.diagram_of[factor]].data();
        const int32_t* width = graph.widths[graph.diagram_of[factor]].data();
        int64_t node = 0;
        layers.clear();
        for_each_edge(factor, [&](int32_t v, int64_t, int64_t local) {
            layers.push_back({cells, nullptr, *width, graph.sizes[v], node, local});
            cells += int64_t(*width) * graph.sizes[v];
            node += *width++;
        });
        const int64_t weights_at = graph.weights_at[factor];
        if (weights_at >= 0) layers.back().weights = &graph.weights[weights_at];
        return node;
    }

    // The sum over all ways from a cell to the end of the diagram.
    Value onward(const Layer& layer, int64_t cell) const {
        if (layer.cells[cell] < 0) return Ring::zero();
        if (layer.weights) return Value(layer.weights[cell]);
        return backward[layer.first_node + layer.width + layer.cells[cell]];
    }

    static void for_each_arc(const Layer& layer, auto visit) {
        int64_t cell = 0;
        for (int64_t node = layer.first_node; node < layer.first_node + layer.width; ++node)
            for (int32_t state = 0; state < layer.states; ++state, ++cell)
                if (layer.cells[cell] >= 0) visit(node, layer.local + state, cell);
    }

    // Turns `incoming` into `replies`, and returns the factor's sum over all its tuples.
    Value reply(int32_t factor) {
        const int64_t end = lay_out(factor);
        auto add = [](Value& sum, Value a, Value b) { sum = Ring::plus(sum, Ring::times(a, b)); };
        forward.assign(end + 1, Ring::zero());
        backward.assign(end + 1, Ring::zero());
        replies.assign(incoming.size(), Ring::zero());
        forward[0] = backward[end] = Ring::one();
        for (const Layer& layer : std::span(layers).first(layers.size() - 1))
            for_each_arc(layer, [&](int64_t node, int64_t entry, int64_t cell) {
                const int64_t next = layer.first_node + layer.width + layer.cells[cell];
                add(forward[next], forward[node], incoming[entry]);
            });
        for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer)
            for_each_arc(*layer, [&](int64_t node, int64_t entry, int64_t cell) {
                const Value rest = onward(*layer, cell);
                add(backward[node], incoming[entry], rest);
                add(replies[entry], forward[node], rest);
            });
        return backward[0];
    }

    // By the entry of largest magnitude: a signed sum may be zero.
    void normalise_replies(int32_t factor) {
        for_each_edge(factor, [&](int32_t v, int64_t, int64_t local) {
            const auto entries = std::span(replies).subspan(local, graph.sizes[v]);
            Value peak = Ring::zero();
            for (Value x : entries)
                // The margin keeps rounding from choosing between +1 and -1.
                if (Ring::times(Ring::magnitude(peak), margin()) < Ring::magnitude(x)) peak = x;
            if (Ring::is_zero(peak)) return;
            for (Value& x : entries) x = Ring::bounded(Ring::over(x, peak));
        });
    }

    Value margin() const { return graph.is_signed ? Value(1 + 1e-9) : Ring::one(); }

    // How far a message moves, and how far that moves its variable's belief: tiny entries matter
    // when the other messages disagree with the large ones.
    double distance(int32_t states, int64_t at, int64_t local) const {
        auto weigh = [&](const Value& x, int32_t state) {
            return Ring::times(x, incoming[local + state]);
        };
        double change = 0;
        Value peak = Ring::zero();
        for (int32_t state = 0; state < states; ++state) {
            change = std::max(change, Ring::distance(replies[local + state], messages[at + state]));
            peak = std::max(peak, Ring::magnitude(weigh(replies[local + state], state)));
        }
        for (int32_t state = 0; state < states && !Ring::is_zero(peak); ++state) {
            const Value fresh = Ring::over(weigh(replies[local + state], state), peak);
            const Value old = Ring::over(weigh(messages[at + state], state), peak);
            change = std::max(change, Ring::distance(fresh, old));
        }
        return change;
    }

    void send(Step step, bool to_parent) {
        gather_cavities(step.factor);
        reply(step.factor);
        for_each_edge(step.factor, [&](int32_t v, int64_t at, int64_t local) {
            if ((v == step.parent) != to_parent) return;
            for (int32_t state = 0; state < graph.sizes[v]; ++state)
                products[state_at[v] + state].include(messages[at + state] =
                                                          replies[local + state]);
        });
    }
};

}  // namespace approx
