"""Every tunable of the search engine, with its unit and its reason. None can change a figure.

A *step* is counted work, and takes about a nanosecond. A *budget* is the work allowed to one pass,
in units of a few steps. `scripts/benchmark.py counting --tune NAME=VALUE` varies any of these.
"""

import math
from typing import NamedTuple


class Weights(NamedTuple):
    """A method's claim on a race. `shares.py` has the two rules that make a share of it."""

    usual: float = 1  # turns for each round
    pruning: float = 0  # the same, once it has more conflicts than nodes; 0 for no change
    stuck: float = 0  # the same, once it does little but wait on its oracle
    stuck_from: int = 30  # conflicts for each node, from which the order hardly matters
    usual_width: int = 0  # variables, of an order with which it has an even chance; 0 for any
    sure_width: int = 0  # variables, of an order with which it is sure to finish soon
    half_life: float = math.inf  # steps, after which it has half of that
    delay: int = 0  # rounds before its first turn
    memory: float = 1  # its part of the memory; one that takes little counts as less
    last_call: float = 0  # turns for each round, once a count is about to reach its limit


# fmt: off
SHARES = {  # a method that is not listed has the defaults
    # Searches that mostly wait on their oracle all do the same work, so one of them is enough.
    "sweep":           Weights(4, pruning=4, stuck=0.3, usual_width=36),
    "activity":        Weights(1.2, pruning=0.45, stuck=4),
    "dissect":         Weights(1.4, pruning=0.45, stuck=0.3, usual_width=36),
    "saturate":        Weights(0.7, pruning=0.45, stuck=0.3, usual_width=36),
    "large_dissect":   Weights(10, pruning=0.45, stuck=0.3, usual_width=36),
    "barred_dissect":  Weights(4, pruning=0.45, stuck=0.3, usual_width=36),
    "barred_activity": Weights(1, pruning=0.45, stuck=4),
    "barred_local":    Weights(1, usual_width=26, memory=3),  # its width overlooks much
    "favourite":       Weights(12),  # in a cube, the strategy that has won on others
    # Where solutions abound it has little to prune, and pairing does better.
    "lookahead":       Weights(4, pruning=12, stuck=12),
    "symmetric":       Weights(2.5, half_life=2e8),
    "tables_dissect":  Weights(1, sure_width=22, half_life=5e8, memory=0.5),
    "tables_sweep":    Weights(1, sure_width=22, half_life=5e8, memory=0.5),
    "bit_sets":        Weights(0.3, half_life=1e7, memory=0.5),
    "pairing":         Weights(0.3, half_life=1e7, memory=0.5),
    "rows":            Weights(3, delay=10, last_call=30),
    "inputs":          Weights(1, delay=20, half_life=2e9, memory=0.5),
    "encode":          Weights(last_call=60),
    "simplify":        Weights(last_call=30),  # the races of these three have the bounds
    "restart":         Weights(1.2),
    "cores":           Weights(0.6, pruning=0.3, stuck=16, stuck_from=200, delay=12, memory=0.5),
    "islands":         Weights(4, half_life=1e9),
    "sinks":           Weights(4),
    "recount":         Weights(8, delay=2, memory=4),  # it runs races of its own
    "halving":         Weights(4, delay=2, half_life=4e9),
    "rigid":           Weights(8),  # it mostly ends at its first solution
    "cubes":           Weights(delay=1, memory=0),
    "list_colouring":  Weights(1.5),
    "linking":         Weights(3),
    "joining":         Weights(0.5, half_life=3e8),
    "whole":           Weights(0.5, memory=0.5),
    "simulate":        Weights(2),  # it starts only on what it can finish
    "project_sweep":   Weights(0.6, half_life=1.5e8),
    "project_dissect": Weights(1, half_life=1.5e8),
    "project_buckets": Weights(0.5, half_life=1.5e8),
    "project_in_turn": Weights(0.15, half_life=1.5e8),
    # The solutions near an optimum. Only buckets can do without listing them.
    "levels: cores":      Weights(1),
    "levels: relaxation": Weights(1),
    "levels: buckets":    Weights(2, memory=2),
    # A count that ends soon does nothing for its bounds, and a longer one little.
    "bounds: listing":       Weights(0.1, delay=3, memory=0, last_call=2),
    "bounds: solving":       Weights(memory=0, last_call=60),
    "bounds: cubes":         Weights(0.2, memory=0, last_call=2),
    "bounds: relaxing":      Weights(0.25, delay=10, memory=0, last_call=15),
    "bounds: later factors": Weights(0.04, delay=25, last_call=1),
}

# NAME                           VALUE            UNIT: REASON
# ---- Sharing time
TURN                             = 10_000_000     # steps: long beside a switch of threads
MOST_FADING                      = 0.1            # of a weight: a late winner still gets there
WIDTH_TO_HALVE_A_SHARE           = 6              # variables: propagation makes up for much width
LEAST_PROMISE                    = 0.35           # of a weight: width is a poor guide when large
MOST_PROMISE                     = 6              # of a weight: reached where a count is certain
FEW_CONFLICTS                    = 500            # conflicts: so many say nothing of a formula
EAGERNESS                        = 90             # turns a round, with a turn left for each so far
LEAST_SHARE                      = 0.04           # turns a round: enough to see progress quicken
MOST_SHARE                       = 30             # turns a round: forecasts can be wrong
LEAST_WORK_LEFT                  = 0.02           # of the whole: the last branch may be the largest
RECENT_STEPS_BEGIN               = 0.6            # of the steps so far: early progress misleads
GROWTH_BETWEEN_MARKS             = 1.05           # factor of steps: keeps the record short
FIRST_STEPS_OF_A_LONG_SHOT       = 150_000_000    # steps: most that win have won by then
SHARE_OF_A_LONG_SHOT             = 0.15           # turns a round: several may run at once
PATIENCE                         = 100_000_000    # steps: a factor's second figure may lag so much
FEW_FACTORS                      = 100            # factors: so many are multiplied at each finding
LAST_CALL                        = 0.15           # of the time limit: few counts end so late
LAST_CALL_FOR_A_SOLUTION         = 0.35           # the same while none is known: CaDiCaL gets most
LONG_COUNT                       = 12             # seconds: past this the last call does not grow

# ---- Memory and stacks
DEFAULT_MEMORY                   = 4 << 30        # bytes: where the caller names no limit
MEMORY_PER_BOUNDS                = 8              # parts: bounds and samples get one of so many
LEAST_STACK                      = 8 << 20        # bytes: the usual stack of a process
STACK_PER_VARIABLE               = 1 << 10        # bytes: one level of a search, with room to spare
MOST_VARIABLES_ON_ANY_STACK      = 2000           # variables: so deep a recursion needs no thread

# ---- Encoding
MOST_PAIRWISE                    = 40             # values: "at most one" of more takes a ladder
XOR_PIECE                        = 4              # variables: an XOR takes 2^(n-1) clauses
LONGEST_GUARD                    = 3              # literals: a longer path to a node gets a helper
PATHS_PER_NODE                   = 2              # paths: so few are cheaper than helpers
MOST_LAST_CLAUSES                = 4000           # clauses: a diagram's last layer needs no helper
STEPS_TO_ENCODE_A_NODE           = 10_000         # steps: measured on the diagrams of sums
STEPS_TO_ENCODE_A_CELL           = 100            # steps: measured on diagrams with wide domains

# ---- Simplifying
LEAST_VARIABLES_TO_RACE          = 100            # variables: rivals would slow a smaller count
FIRST_BUDGET                     = 500_000        # budget: about a millisecond for each pass
BUDGET_PER_LITERAL               = 20             # budget: every pass can read the formula
BUDGET_GROWTH                    = 3              # factor: work that is repeated stays a small part
LAST_BUDGETS                     = 100            # budgets: for a last proof that there is no hole
PROBING_BUDGETS                  = 100            # budgets: in a census each bar spares a gluing
WORTH_ANOTHER_ROUND              = 0.9            # of the variables: a smaller gain ends the rounds
WORTH_RESTARTING                 = 0.85           # of the variables: a restart loses the caches
UNRAVELLING_PER_LITERAL          = 200            # budget: it stays linear
FEWEST_CADICAL_CONFLICTS         = 1000           # conflicts: a call holds the interpreter's lock
MOST_CADICAL_CONFLICTS           = 32_000         # conflicts: but each restarts CaDiCaL's schedule
CONFLICTS_AT_THE_LAST_CALL       = 400_000        # conflicts: more than it has time for
MOST_LITERALS_FOR_CADICAL        = 1_000_000      # literals: more take seconds to hand over
CADICAL_PER_LITERAL              = 400            # steps: measured, to hand one over
CADICAL_PER_CONFLICT             = 25_000         # steps: measured
CADICAL_PER_PROPAGATION          = 130            # steps: measured
LEAST_INPUTS                     = 10             # inputs: a SAT solver soon tries fewer
MOST_PASSING_INPUTS              = 1000           # settings: with more, their clauses help little
FEW_CORES                        = 20             # cores: so many are listed in any case
LEAST_CONFLICTS_PER_CORE         = 20             # conflicts: with fewer, the search is quicker

# ---- Which searches run
QUICK_TRY                        = 5_000_000      # steps: about what it costs to begin a race
MOST_VARIABLES_FOR_QUICK_TRY     = 500            # variables: it runs on the caller's stack
MOST_VARIABLES_FOR_LOOKAHEAD     = 600            # variables: larger random formulas are hopeless
NEARLY_TERNARY                   = 0.3            # literals a clause: look-ahead is made for three
KINDS_PER_VARIABLE               = 0.5            # kinds of literal: fewer suggest symmetry
LARGE                            = 10_000         # variables: only dissection copes with more
THIN                             = 6              # variables: the width of a chain or a tree
STEPS_PER_THIN_LITERAL           = 400            # steps: dissecting a chain takes no more
LONG_CHAIN                       = 2000           # variables: a shorter one is soon searched

# ---- Interchangeable rows
LEAST_TABLE                      = (4, 3)         # rows and columns: 3! would not repay a share
MOST_ROWS                        = 60             # rows: the new variables grow as the square
MOST_COLUMNS                     = 300            # columns: and so do the new clauses
COLUMNS_TO_TRY                   = 8              # columns: each may cost a pass for each row
CONFLICTS_FOR_A_COLUMN           = 100            # conflicts: one that is left out costs little

# ---- Graphs
MOST_CLIQUES                     = 500            # cliques: the largest is found early
CONFLICTS_TO_COLOUR              = 2_000_000      # conflicts: a refutation ends the whole count
CONFLICTS_TO_RECOLOUR            = 20_000         # conflicts: one more pin gains only a factor
ORDERED_VERTICES                 = 50             # vertices: breaking symmetry costs their square
ORDERED_COLOURS                  = 6              # colours: likewise
HEAD_START_OF_LIST_COLOURING     = 20_000_000     # steps: pinning costs as much, and cannot pause
LIST_COLOURING_STAGES            = (              # steps for the order, and then for the search:
    (0, 100_000_000), (150_000_000, 2_000_000_000), (6_000_000_000, math.inf))  # so neither leads
MOST_EFFORT                      = 1500           # efforts: more finds no better order

# ---- Listing and recounting
MOST_LOADS                       = 1_000_000      # values times rows: each step reads a row
MOST_LISTED                      = 4_000_000      # solutions: with more, the search does better
MOST_VARIABLES_TO_JOIN           = 64             # variables: choosing each costs a look at all
ROWS_TO_CHOOSE_A_VARIABLE        = 30             # rows: enough to see which one prunes most
CELLS_AT_ONCE                    = 200_000        # rows times values: they stay in the cache
STEPS_PER_CELL                   = 3              # steps: measured, for each variable of a scope
STEPS_IN_NUMPY                   = 3000           # steps: measured, around one operation
BYTES_PER_LISTED                 = 100            # bytes: with the slices for Z(-1)
NEARLY_ALL_BARRED                = 0.9            # of the variables: the rest may be rigid too
STEPS_TO_START_A_COUNT           = 1_000_000      # steps: measured
STEPS_PER_LISTED_SOLUTION        = 3000           # steps: measured
STEPS_PER_LISTED_VALUE           = 50             # steps: measured
COUNTS_WORTH_A_LIST              = 10             # counts: about what fixing more variables takes
CONFLICTS_FOR_A_FIRST_LOOK       = 3000           # conflicts: past these, a count decides
STEPS_PER_CONFLICT               = 10_000         # steps: about, in our own SAT solver
VALUES_AT_ONCE                   = 4_000_000      # values: a batch of solutions stays small
FIRST_STEPS_FOR_A_HALF           = 30_000_000     # steps: a census that takes more is halved
SLACK_FOR_A_HALF                 = 3              # times the steps that one variable has taken
MOST_STEPS_FOR_ONE_VARIABLE      = 300_000_000    # steps: hundreds more would have to follow
STANDING_BACK_FOR_A_TRACE        = 0.06           # of recounting's work, for each of some 8 turns

# ---- Level sets
PARTS_OF_A_RISE                  = 4              # parts: a limit with no solution rises by one
MOST_CELLS_OF_A_TABLEAU          = 1_000_000      # cells: no more, or its margin would not hold
WIDEST_TABLE                     = 16             # variables: of one constraint or term
MOST_CELLS_OF_A_TERM             = 1 << 16        # cells: likewise
EFFORT_FOR_A_LINE                = 4              # efforts: a variable less halves the tables
MOST_CELLS_AT_ONCE               = 1 << 22        # cells: such a sum is not worth splitting first
BUCKET_CELLS                     = (1 << 14, 1 << 18, 1 << 21, 1 << 24)  # cells: of a sum, by stage
STEPS_PER_BUCKET_CELL            = 4              # steps: measured
STEPS_PER_CELL_TO_DESCEND        = 60             # steps: about what the next stage's tables cost
WIDTH_OF_A_DENSE_PROBLEM         = 0.5            # of the variables: few points then share a state
STEPS_PER_CELL_TO_WAIT           = 150            # steps: branching nearly always wins on those
BEAM                             = 2000           # states: nearly always finds the optimum
STEPS_PER_SWEPT_EDGE             = 100            # steps: measured
BYTES_PER_SWEPT_EDGE             = 16             # bytes: a child, a price, and half a state
BYTES_TO_SWEEP_AN_EDGE           = 150            # bytes: while the next layer is sorted

# ---- Bounds
FIRST_STEPS_FOR_BOUNDS           = 30_000_000     # steps: enough for a first solution of a factor
FIRST_STEPS_FOR_A_BOUND          = 2_000_000      # steps: of one brief count; they then double
STEPS_TO_SET_UP_A_LITERAL        = 100            # steps: measured
STEPS_IN_PYTHON                  = 30_000         # steps: measured, around one call into C++
MOST_VARIABLES_WITHOUT_ORDER     = 40             # variables: an order costs more than it saves
DEFINABILITY_TESTS               = 200            # variables: so many outweigh setting a solver up
BYTES_TO_TEST_A_LITERAL          = 150            # bytes: two copies, and a solver of both
FIRST_BLOCK                      = 16             # variables: so small a block is counted at once
BLOCK_GROWTH                     = 1.5            # factor: the work grows exponentially with it
LISTING_STEPS                    = 5_000_000      # steps: between two reports of listed clusters
MOST_LISTED_CLUSTERS             = 100_000        # clusters: each adds a clause to the solver
PAUSE_BETWEEN_BOUNDS             = 0.01           # of the time so far: a result keeps every event
PAUSE_BETWEEN_STATISTICS         = 0.05           # of the time so far: likewise
LEAST_SECONDS_BETWEEN_STATISTICS = 0.2            # seconds: they are only for the eye

# ---- Sampling
SIMPLIFYING_BEFORE_SAMPLING      = 30             # budgets: each bar is one more variable to draw
STEPS_FOR_A_PIECE                = 60_000_000     # steps: a harder one is sampled in its turn
STEPS_TO_BOUND_A_PIECE           = 100_000_000    # steps: where it has no bar to sample on
STEPS_WITHOUT_BARS               = 1_000_000_000  # steps: such a component can only be counted
STEPS_AT_FULL_SIZE               = 200_000_000    # steps: of one sample, at the end
SAMPLES_TO_FULL_SIZE             = 100            # samples: the default number
MEMBERS_WITHIN                   = 2              # members: of a population within a piece
POPULATION_GROWTH                = 4              # factor: its cost is known only roughly
BYTES_PER_MEMBER                 = 300            # bytes: beside those for its variables
OVERRUN                          = 5              # factor of its steps: a challenger is stopped
LEADER_PER_CHALLENGER            = 3              # factor of steps: only the leader's draws count
RECENT_DRAWS                     = 3              # draws: earlier ones were smaller
LARGEST_MISS                     = 7.0            # natural logarithm: a draw of 0 is no worse
STAKES                           = (0.1, 0.5, 0.9, 0.999)  # of a bet: from wild draws to steady
LATE_START                       = 20             # draws: the bound may forget about so many
HALVINGS                         = 30             # halvings: they find it to nine digits

# ---- Projection
FORGETTING_GROWTHS               = (0, 4, 16)     # clauses that one elimination may add, by round
FORGETTING_BUDGETS               = 15             # budgets: each hidden variable left costs more
TIGHTENING_BUDGETS               = 3              # budgets: resolvents are often redundant
QUICK_PROJECTION                 = 5_000_000      # steps: most groups are tiny
MOST_SIMULATED                   = 60             # shown variables: they must fit a word
MOST_OF_COMPONENT                = 0.75           # of its shown variables: then all is compiled
WORTH_NARROWING                  = 0.02           # of a component: each group costs a pass over it
MOST_CLAUSES_OF_A_COVER          = 1000           # clauses: more are worse than the diagram
STEPS_FOR_A_COVER                = 20_000_000     # steps: a short cover is found soon
WORTH_SIFTING                    = 100            # nodes: a smaller diagram costs nothing
BYTES_TO_SIFT_A_NODE             = 100            # bytes: measured
SIFTING_PER_NODE                 = 30_000         # steps: what follows costs about as much
MOST_SIFTING                     = 2_000_000_000  # steps: later swaps gain little
MOST_WALKS                       = 1000           # clusters of the whole: each needs a walk
MOST_WALKED_POINTS               = 20_000         # points: each costs a question for each variable
STEPS_TO_LOCATE                  = 200_000        # steps: measured

# ---- Paths
HASTE                            = 4              # factor of a step to go, where any path will do
TURNS_PER_CHANCE                 = 8              # turns: the end that has proved less gets one
PATH_TURN                        = 2_000_000      # steps: as short as those of the other routes
WAITING_FOR_A_PROJECTION         = 3_000_000_000  # steps: the numbering has begun one by then

# ---- Cubes, which go by the clock. Seconds are of one core.
CUBES_AFTER                      = 1.0            # seconds: a short count would lose by them
CUBES_WITH_CHECKPOINT_AFTER      = 0.25           # seconds: only their work is kept
CUBES_ON_TRIAL                   = 0.1            # of the cores: enough for a forecast
CUBES_WITH_CHECKPOINT            = 0.5            # of the cores: at most doubles the time
CUBES_AHEAD                      = 0.97           # of the cores: the race may still surprise
CUBES_WORTH_FINISHING            = 0.25           # of their work: they then outlast the race
CORES_OF_A_RACE                  = 2              # cores: its leader gains little from more
LEAD_IF_CACHE_MATTERS            = 1.5            # of the work so far: less left means ahead
LEAD_OTHERWISE                   = 20             # likewise, where cubes lose no cache
HITS_PER_NODE_THAT_MATTER        = 0.5            # cache hits: random formulas have far fewer
FIRST_CREDIT                     = 1.5            # seconds: for a first forecast
FEWEST_CUBES                     = 32             # cubes: fewer give no forecast
CUBES_PER_WORKER                 = 8              # cubes: so that the last ones end together
PIECES_PER_CUT                   = 8              # cubes: a job should outweigh its messages
JOBS_PER_WORKER                  = 4              # jobs: a kill loses one of so many parts
LEAST_JOB_SECONDS                = 0.4            # seconds: long beside setting a job up
MOST_JOB_SECONDS                 = 600            # seconds: what a kill may cost
LONGER_FOR_A_WHOLE_COMPONENT     = 8              # factor of seconds: it loses no cache
EXPLORING_SHARE                  = 0.1            # of the work: in which all strategies race
MOST_CONQUESTS                   = 256            # components: with cubes at one time
MOST_VARIABLES_OF_A_TINY_CUBE    = 24             # variables: it is quicker to count than to send
MOST_CUTS_PER_PIECE              = 3              # cuts: one with a single branch makes no piece
VARIABLES_PER_WIDTH              = 3              # variables: with fewer, the cache does not matter
BYTES_PER_CUBE_LITERAL           = 30             # bytes: measured
MEMORY_PER_CUBES                 = 8              # parts: waiting cubes get one of so many
MEMORY_PER_JOBS                  = 4              # parts: running jobs get one of so many
SECONDS_BETWEEN_LOOKS            = 0.05           # seconds: at the cores that cubes may have
SECONDS_BETWEEN_REPORTS          = 0.25           # seconds: to the checkpoint and the progress line
SECONDS_TO_WAIT_FOR_LOCK         = 1              # seconds: a killed run may just be ending
# fmt: on
