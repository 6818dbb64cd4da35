"""Kernels for Monte Carlo tree search over what each seat knows.

Every descent starts from one guess at the secrets. A node is a decision as its seat sees it, so
nobody in the tree acts on another's secret; without secrets it is a state, however it was reached.
"""

from ruleplay.analysis.bots.judgement import policy
from ruleplay.analysis.bots.judgement.policy import Mind
from ruleplay.analysis.bots.native_game import (
    STAGE,
    NativeGame,
    advance,
    list_options,
    option_count,
    payoffs,
    random_option,
)
from ruleplay.machine.native.kernels import (
    Floats,
    Ints,
    Record,
    below,
    copy,
    exp,
    fraction,
    log,
    mixed,
    sqrt,
)
from ruleplay.machine.native.rows import (
    ARG_COUNT,
    DECIDE,
    DRAWN,
    END,
    SITE,
    STATE,
    STOP,
    SUBJECT,
    TURN,
    TURNS,
)

KEY, FIRST_EDGE, EDGE_COUNT, TRIES, PROOF = range(5)
"""The columns of a node. A `PROOF` is where `Search.proofs` has what perfect play gives, or 0."""
NODE = 5
OPTION, VISITS, EDGE_PROOF = range(3)
EDGE = 3
TOTAL, PRIOR, HUNCH = range(3)
"""The real numbers of an edge: its rewards, and what `learned` thinks of its chance and worth."""
DEEPEST = 200

_EXPLORATION = 1.0
"""In standard deviations of what the descents return."""
_LEAST_SPREAD = 0.35
"""Or a move that was unlucky at first would never be held against a sure draw again."""
_GUIDED_EXPLORATION = 3.0
_HUNCH_WEIGHT = 4.0
"""A hunch counts for so many descents."""
_CRITIC_SHARE = 0.5
"""Of a new node's worth. A random playout has the rest: their errors are of different kinds."""
_EVEN_SHARE = 0.2
_PRIOR_TEMPERATURE = 0.25
_EFFORT_A_STEP = 60


class Search(Record):
    """One thread's tree."""

    has_secrets: bool
    is_guided: bool
    mind: Mind
    """If it is guided."""
    look_ahead: int
    """So many decisions of `learned` follow a new node, before its critic judges; -1 without it."""
    worth_weight: float
    lead_weight: float
    win: float
    """A reward that none can pass."""
    seen_starts: Ints
    seen: Ints
    """By seat, the places in a row that it always sees."""
    is_secret: Ints
    """By site."""
    worlds: Ints
    world_count: int
    key: int
    nodes: Ints
    node_mask: int
    node_count: int
    edges: Ints
    weights: Floats
    edge_count: int
    edge_room: int
    proofs: Floats
    """For each, a reward for each seat."""
    proofs_used: int
    root: int
    spread: float
    row: Ints
    options: Ints
    paths: Ints
    """By seat, a hash of the inputs that it has seen since the root."""
    trail: Ints
    """For each step of a descent: the node, the edge, the seat, and whether chance came after."""
    rewards: Floats
    leads: Floats
    hopes: Floats


def best_option(game: NativeGame, tree: Search, descents: int, effort: int) -> int:
    """Searches up to either limit, but without a guide until each option has been tried."""
    tree.node_count, tree.edge_count, tree.proofs_used, tree.spread = 0, 0, 1, 0.0
    copy(tree.worlds, tree.row, game.width)
    for seat in range(game.seats):
        tree.paths[seat] = 0
    tree.root = _node_at(game, tree)
    _expand(game, tree, tree.root, tree.key)
    root, own, effort = tree.nodes[tree.root :], tree.row[SUBJECT], game.effort + effort
    least, total, squares, done = 0 if tree.is_guided else root[EDGE_COUNT], 0.0, 0.0, 0
    while done < least or (done < descents and game.effort < effort):
        if root[PROOF] or game.halted:
            break
        _descend(game, tree)
        done += 1
        total += tree.rewards[own]
        squares += tree.rewards[own] * tree.rewards[own]
        tree.spread = sqrt(max(squares / done - total * total / done / done, 0.0)) + 1e-3
    return _verdict(tree, root, own)


def _verdict(tree: Search, root: Ints, seat: int) -> int:
    """The most visited move, unless one is proven to be better. The edges' order breaks ties."""
    liked, proven = -1, -1
    for edge in range(root[FIRST_EDGE], root[FIRST_EDGE] + root[EDGE_COUNT] * EDGE, EDGE):
        if tree.edges[edge + EDGE_PROOF]:
            proven = edge if proven < 0 or _is_better(tree, edge, proven, seat) else proven
        elif liked < 0 or _is_better(tree, edge, liked, seat):
            liked = edge
    if proven >= 0 and (
        liked < 0 or root[PROOF] or _worth(tree, proven, seat) > _worth(tree, liked, seat)
    ):
        liked = proven
    return int(tree.edges[liked + OPTION])


def _worth(tree: Search, edge: int, seat: int) -> float:
    if tree.edges[edge + EDGE_PROOF]:
        return float(tree.proofs[tree.edges[edge + EDGE_PROOF] + seat])
    return float(tree.weights[edge + TOTAL] / max(tree.edges[edge + VISITS], 1))


def _is_better(tree: Search, edge: int, other: int, seat: int) -> bool:
    """Of proven moves that are equally good, one that was hard to prove leaves room for errors."""
    more_visits = int(tree.edges[edge + VISITS] - tree.edges[other + VISITS])
    more_worth = _worth(tree, edge, seat) - _worth(tree, other, seat)
    if tree.edges[edge + EDGE_PROOF]:
        return more_worth > 0 or (more_worth == 0 and more_visits > 0)
    return more_visits > 0 or (more_visits == 0 and more_worth > 0)


def _node_at(game: NativeGame, tree: Search) -> int:
    """Finds or makes the node of the row's decision."""
    row, seat = tree.row, tree.row[SUBJECT]
    key = mixed(row[TURNS], row[STAGE])
    if tree.has_secrets:
        key = mixed(key, tree.paths[seat] + seat)
        for at in range(tree.seen_starts[seat], tree.seen_starts[seat + 1]):
            key = mixed(key, row[tree.seen[at]])
        for at in range(game.args_at, game.args_at + row[ARG_COUNT]):
            key = mixed(key, row[at])
    else:
        whole = 0
        for at in range(STATE, game.args_at):
            whole += mixed(at, row[at])
        key = mixed(key, whole)
    key |= 1
    place = key >> 1 & tree.node_mask
    while tree.nodes[place * NODE + KEY] != key and tree.nodes[place * NODE + KEY] != 0:
        place = place + 1 & tree.node_mask
    tree.node_count += tree.nodes[place * NODE + KEY] == 0
    tree.nodes[place * NODE + KEY] = key
    return place * NODE


def _expand(game: NativeGame, tree: Search, node: int, key: int) -> None:
    """Gives a node its edges, in a random order."""
    options, row = tree.options, tree.row
    count = list_options(game, row, options)
    for at in range(count):
        other = below(key, at, at + 1)
        options[at], options[other] = options[other], options[at]
    first = tree.edge_count * EDGE
    tree.nodes[node + FIRST_EDGE], tree.nodes[node + EDGE_COUNT] = first, count
    tree.edge_count += count
    edges, weights = tree.edges[first:], tree.weights[first:]
    for at in range(count):
        edges[at * EDGE + OPTION] = options[at]
        edges[at * EDGE + VISITS] = edges[at * EDGE + EDGE_PROOF] = 0
        weights[at * EDGE + TOTAL] = 0.0
    if tree.is_guided:
        _ask_learned(game, tree, weights, count)


def _ask_learned(game: NativeGame, tree: Search, weights: Floats, count: int) -> None:
    mind, best, whole = tree.mind, -1e30, 0.0
    copy(tree.options, mind.options, count)
    policy.rate(game, mind, tree.row, count)
    mind.tape.length = 0
    for at in range(count):
        best = max(best, mind.ratings[at])
    for at in range(count):
        weights[at * EDGE + HUNCH] = (mind.ratings[at] - best) * mind.spread
        weights[at * EDGE + PRIOR] = exp((mind.ratings[at] - best) / _PRIOR_TEMPERATURE)
        whole += weights[at * EDGE + PRIOR]
    for at in range(count):
        share = weights[at * EDGE + PRIOR] / whole
        weights[at * EDGE + PRIOR] = share * (1 - _EVEN_SHARE) + _EVEN_SHARE / count


def _select(tree: Search, node: Ints, seat: int) -> int:
    """UCB1; with a guide, PUCT. A move whose outcome is proven needs no exploring."""
    first, best, highest, mean = node[FIRST_EDGE], 0, -1e30, 0.0
    stop, tries = first + node[EDGE_COUNT] * EDGE, node[TRIES]
    if tree.is_guided:
        for edge in range(first, stop, EDGE):
            mean += (
                tree.weights[edge + TOTAL] - tree.edges[edge + VISITS] * tree.weights[edge + HUNCH]
            )
        mean /= max(tries, 1)
        reach = _GUIDED_EXPLORATION * tree.spread * sqrt(tries)
    elif tries < node[EDGE_COUNT]:
        return int(first + tries * EDGE)
    else:
        reach = _EXPLORATION * max(tree.spread, _LEAST_SPREAD) * sqrt(log(tries))
    for edge in range(first, stop, EDGE):
        visits, weights = tree.edges[edge + VISITS], tree.weights[edge:]
        # Two who choose unseen would otherwise go through their options in step.
        urge = reach * (0.5 + fraction(tree.key + tries, edge) if tree.has_secrets else 1.0)
        if tree.edges[edge + EDGE_PROOF]:
            bound = tree.proofs[tree.edges[edge + EDGE_PROOF] + seat]
        elif tree.is_guided:
            bound = (weights[TOTAL] + _HUNCH_WEIGHT * (mean + weights[HUNCH])) / (
                visits + _HUNCH_WEIGHT
            )
            bound += urge * weights[PRIOR] / (1 + visits)
        else:
            bound = weights[TOTAL] / visits + urge / sqrt(visits)
        if bound > highest:
            best, highest = edge, bound
    return best


def _descend(game: NativeGame, tree: Search) -> None:
    row, node, seat = tree.row, tree.root, tree.worlds[SUBJECT]
    edge, depth, proof = _select(tree, tree.nodes[node:], seat), 0, 0
    # The n-th tries of all options share a world and random numbers, to compare fairly.
    tries = tree.edges[edge + VISITS]
    key = mixed(tree.key, tries + 1)
    copy(tree.worlds[tries % tree.world_count * game.width :], row, game.width)
    for other in range(game.seats):
        tree.paths[other] = 0
    while True:
        step = tree.trail[4 * depth :]
        step[0], step[1], step[2], step[3] = node, edge, seat, tree.has_secrets
        depth, proof = depth + 1, tree.edges[edge + EDGE_PROOF]
        if proof:
            break
        _take(game, tree, tree.edges[edge + OPTION])
        while row[STOP] < TURN and not _is_a_choice(game, row) and not game.halted:
            step[3] |= option_count(game, row) > 1
            _take(game, tree, random_option(game, row, key))
        if row[STOP] != DECIDE or depth == DEEPEST or 2 * tree.node_count > tree.node_mask:
            break
        known, node, seat = tree.node_count, _node_at(game, tree), row[SUBJECT]
        proof = tree.nodes[node + PROOF]
        if proof or tree.node_count > known:
            break
        if not tree.nodes[node + EDGE_COUNT]:
            if tree.edge_count + option_count(game, row) > tree.edge_room:
                break
            _expand(game, tree, node, key + depth)
        edge = _select(tree, tree.nodes[node:], seat)
    if proof:
        for other in range(game.seats):
            tree.rewards[other] = tree.proofs[proof + other]
    else:
        is_over = row[STOP] == END
        _play_out(game, tree, key)
        if is_over and not tree.trail[4 * depth - 1]:
            proof = _proven(game, tree)
    _back_up(game, tree, depth, proof)


def _is_a_choice(game: NativeGame, row: Ints) -> bool:
    return int(row[STOP]) == DECIDE and option_count(game, row) > 1


def _take(game: NativeGame, tree: Search, option: int) -> None:
    """What a seat is dealt in secret, it finds among the places that it sees."""
    row = tree.row
    for seat in range(game.seats * tree.has_secrets):
        is_seen = not tree.is_secret[row[SITE]] or (row[STOP] == DECIDE and seat == row[SUBJECT])
        tree.paths[seat] = mixed(tree.paths[seat], 1 + (option + 1) * is_seen)
    advance(game, row, option, game.uncounted)
    game.effort += 4 * _EFFORT_A_STEP


def _play_out(game: NativeGame, tree: Search, key: int) -> None:
    """Gives the `rewards`. A game that fails counts as undecided: the real one will tell."""
    row, left = tree.row, tree.look_ahead
    while row[STOP] < TURN and not game.halted:
        if left == 0 and tree.is_guided:
            policy.judge(game, tree.mind, row, tree.hopes)
            left = -1
        if left > 0 and _is_a_choice(game, row):
            option, left = _first_thought(game, tree.mind, row), left - 1
        else:
            option = random_option(game, row, key)
        turn = row[TURNS]
        advance(game, row, option, game.uncounted)
        if row[TURNS] != turn:  # Or one more choice in a turn would change all later rolls.
            row[DRAWN] = row[TURNS] << 20
        game.effort += _EFFORT_A_STEP
    if tree.is_guided:
        policy.judge(game, tree.mind, row, tree.rewards)
        for seat in range(game.seats * (left < 0)):
            tree.rewards[seat] += _CRITIC_SHARE * (tree.hopes[seat] - tree.rewards[seat])
    elif row[STOP] == END:
        payoffs(game, row, tree.rewards, tree.leads)
        for seat in range(game.seats):
            tree.rewards[seat] *= tree.worth_weight
            tree.rewards[seat] += tree.lead_weight * tree.leads[seat]
    else:
        for seat in range(game.seats):
            tree.rewards[seat] = tree.worth_weight / max(2, game.seats)


def _first_thought(game: NativeGame, mind: Mind, row: Ints) -> int:
    """The actor's favourite."""
    count, best = list_options(game, row, mind.options), 0
    policy.rate(game, mind, row, count)
    mind.tape.length = 0
    for at in range(count):
        best = at if mind.ratings[at] > mind.ratings[best] else best
    return int(mind.options[best])


def _proven(game: NativeGame, tree: Search) -> int:
    """Keeps the rewards as a proof."""
    proof = tree.proofs_used
    tree.proofs_used += game.seats
    for seat in range(game.seats):
        tree.proofs[proof + seat] = tree.rewards[seat]
    return proof


def _back_up(game: NativeGame, tree: Search, depth: int, proof: int) -> None:
    for at in range(depth - 1, -1, -1):
        step = tree.trail[4 * at :]
        node, edge, seat = tree.nodes[step[0] :], step[1], step[2]
        node[TRIES] += 1
        tree.edges[edge + VISITS] += 1
        tree.weights[edge + TOTAL] += tree.rewards[seat]
        if proof and not step[3] and not tree.edges[edge + EDGE_PROOF]:
            tree.edges[edge + EDGE_PROOF] = proof
            node[PROOF] = _proof_of(tree, node, seat)
        proof = node[PROOF]


def _proof_of(tree: Search, node: Ints, seat: int) -> int:
    """That of a move which wins outright, or of the best if all are proven; else 0."""
    best, is_open = 0, False
    for edge in range(node[FIRST_EDGE], node[FIRST_EDGE] + node[EDGE_COUNT] * EDGE, EDGE):
        proof = tree.edges[edge + EDGE_PROOF]
        is_open |= proof == 0
        if proof and (not best or tree.proofs[proof + seat] > tree.proofs[best + seat]):
            best = proof
    is_a_win = best and tree.proofs[best + seat] >= tree.win
    return best if is_a_win or not is_open else 0
