#include "certificate/write.hpp"

#include <algorithm>
#include <array>
#include <deque>

namespace search {
namespace {

int32_t name_of(Literal literal, Names names) {
    const int32_t name = names[variable_of(literal)];
    return literal & 1 ? -name : name;
}

void append(std::string& text, int64_t number) { (text += ' ') += std::to_string(number); }

// Appends a list, less the literals of one variable.
void append(std::string& text, std::span<const Literal> literals, Names names,
            Variable left_out = NONE) {
    for (Literal literal : literals)
        if (variable_of(literal) != left_out) append(text, name_of(literal, names));
    text += ';';
}

// A node is written when it is first met, under the names in force there. That may be through a
// renaming, if the branch that made it turned out empty.
class SearchWriter {
public:
    explicit SearchWriter(const Trace& trace) : trace_(trace), written_(trace.size()) {}

    std::string run(Names names) {
        std::vector<int32_t> own;
        for (Variable origin : trace_.origins) own.push_back(names[origin]);
        const std::string root = field(trace_.root, NONE, own);
        text_ += "root" + root + '\n';
        return std::move(text_);
    }

private:
    struct Written {
        uint32_t number = 0;
        const int32_t* names = nullptr;
    };

    std::string field(Trace::Branch branch, Variable split, Names names) {
        std::string text;
        if (branch.empty()) return text;
        append(text, trace_.fixed(branch), names, split);
        for (NodeId factor : trace_.factors(branch)) append(text, number_of(factor, names));
        return (text[0] == ';' ? " " : "") + text + ';';
    }

    uint32_t number_of(NodeId id, Names names) {
        if (trace_.is_renaming(id)) return number_of_renamed(trace_.renaming(id), names);
        if (written_[id].number) return number_of_written(id, names);
        const Trace::Node& node = trace_[id];
        std::string line = "split";
        std::array<std::string, 3> fields;
        for (int side : {ZERO, ONE, STAR})
            fields[side] = field(node.branches[side], node.variable, names);
        if (names[node.variable] < 0) std::swap(fields[ZERO], fields[ONE]);
        append(line, std::abs(names[node.variable]));
        line += ';';
        for (const std::string& each : fields) (line += " |") += each;
        written_[id] = {add_line(line), names.data()};
        return written_[id].number;
    }

    uint32_t number_of_renamed(const Trace::Renaming& renaming, Names names) {
        std::vector<int32_t>& moved = renamed_.emplace_back(names.size());
        for (size_t i = 0; i < renaming.own.size(); ++i)
            moved[variable_of(renaming.theirs[i])] =
                name_of(renaming.own[i] ^ (renaming.theirs[i] & 1), names);
        const bool is_written = written_[renaming.target].number;
        const uint32_t number = number_of(renaming.target, moved);
        if (is_written) renamed_.pop_back();
        return number;
    }

    uint32_t number_of_written(NodeId id, Names names) {
        const Written twin = written_[id];
        if (twin.names == names.data()) return twin.number;
        const Names theirs(twin.names, names.size());
        std::vector<Literal> literals;
        collect(id, literals);
        auto agree = [&](Literal each) { return name_of(each, names) == name_of(each, theirs); };
        if (std::ranges::all_of(literals, agree)) return twin.number;
        std::string line = "rename";
        append(line, literals, theirs);
        append(line, twin.number);
        line += "; |";
        append(line, literals, names);
        return add_line(line);
    }

    // A literal of each of the node's variables.
    void collect(NodeId id, std::vector<Literal>& literals) const {
        auto add = [&](auto more) { literals.insert(literals.end(), more.begin(), more.end()); };
        if (trace_.is_renaming(id)) return add(trace_.renaming(id).own);
        const auto& branches = trace_[id].branches;
        const Trace::Branch branch = branches[branches[ZERO].empty() ? ONE : ZERO];
        add(trace_.fixed(branch));
        for (NodeId factor : trace_.factors(branch)) collect(factor, literals);
    }

    uint32_t add_line(const std::string& line) {
        (text_ += line) += '\n';
        return ++lines_;
    }

    const Trace& trace_;
    std::vector<Written> written_;
    std::deque<std::vector<int32_t>> renamed_;  // the names that written nodes point to
    std::string text_;
    uint32_t lines_ = 0;
};

}  // namespace

std::string write_literals(std::span<const Literal> literals, Names names) {
    std::string text;
    append(text, literals, names);
    return text;
}

std::string write_clauses(const Formula& formula, Names names) {
    std::string text;
    for (const Clause& clause : formula.clauses) append(text, clause, names);
    for (Variable v = 0; v < formula.variables(); ++v)
        if (formula.barred[v]) append(text, std::array{positive(v), negate(positive(v))}, names);
    return text;
}

std::string write_eliminations(const WayBack& way_back, Names names) {
    std::string text;
    Variable current = NONE;
    way_back.for_each_requirement([&](Literal witness, std::span<const Literal> rest) {
        if (variable_of(witness) != current) {
            text += current == NONE ? "eliminate" : "\neliminate";
            current = variable_of(witness);
            append(text, names[current]);
            text += "; |";
        }
        append(text, name_of(witness, names));
        append(text, rest, names, current);
    });
    return current == NONE ? text : text + '\n';
}

std::string write_search(const Trace& trace, Names names) { return SearchWriter(trace).run(names); }

}  // namespace search
