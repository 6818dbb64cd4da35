"""A second ludo, with the eight house rules, that shares nothing with the rule files.

A pawn is its progress: None in the yard, 0 to 39 on the ring from its start, 40 to 43 in the goal.
"""

COLOURS = ("red", "blue", "green", "yellow")
GOAL = range(40, 44)


class Referee:
    def __init__(self, players, house_rules):
        self.rules = set(house_rules)
        self.sides = (0, 2) if players == 2 else range(players)
        first = None if "all-in-the-yard" in self.rules else 0
        self.pawns = [[first, None, None, None] for _ in range(players)]

    def square(self, seat, progress):
        if progress is None:
            return "yard"
        side = self.sides[seat]
        return (
            f"{COLOURS[side]}{progress - 39}" if progress in GOAL else (progress + 10 * side) % 40
        )

    def squares(self):
        return [[self.square(seat, at) for at in own] for seat, own in enumerate(self.pawns)]

    def standing(self, seat, progress):
        """Who is on the square that this seat reaches with that progress, as (seat, pawn)."""
        square = self.square(seat, progress)
        return [
            (other, pawn)
            for other, own in enumerate(self.pawns)
            for pawn, at in enumerate(own)
            if self.square(other, at) == square
        ]

    def victims(self, seat, end):
        return [(other, pawn) for other, pawn in self.standing(seat, end) if other != seat]

    def possible(self, seat, passed, end):
        there = self.standing(seat, end)
        if "barriers" in self.rules and end not in GOAL:
            blocked = len(there) == 2
        else:
            blocked = any(other == seat for other, _ in there)
        for progress in passed:
            count = len(self.standing(seat, progress))
            blocked |= "barriers" in self.rules and count == 2
            blocked |= "no-jumping-home" in self.rules and progress in GOAL and count > 0
        if "safe-start" in self.rules:
            blocked |= any(self.pawns[other][pawn] == 0 for other, pawn in there)
        return not blocked

    def moves(self, seat, roll):
        """Where each legal (pawn, distance) ends."""
        own, free = self.pawns[seat], {}
        for pawn, at in enumerate(own):
            if at is None:
                continue
            if at + roll <= 43 and self.possible(seat, range(at + 1, at + roll), at + roll):
                free[pawn, roll] = at + roll
            if (
                "backward-capture" in self.rules
                and roll <= at < 40
                and self.victims(seat, at - roll)
                and self.possible(seat, range(at - roll + 1, at), at - roll)
            ):
                free[pawn, -roll] = at - roll
        if None in own and 0 in own:
            clearing = {move: end for move, end in free.items() if own[move[0]] == 0}
            if clearing:
                return clearing
        elif None in own and roll == 6 and self.possible(seat, (), 0):
            return {(own.index(None), 6): 0}
        captures = {move: end for move, end in free.items() if self.victims(seat, end)}
        return captures if captures and "must-capture" in self.rules else free

    def move(self, seat, pawn, end):
        for other, victim in self.victims(seat, end):
            self.pawns[other][victim] = None
        self.pawns[seat][pawn] = end

    def may_try_again(self, seat):
        out = sorted(at for at in self.pawns[seat] if at is not None)
        return "three-tries" in self.rules and out == list(GOAL[4 - len(out) :])

    def turn(self, seat, roll, choose):
        """Plays one turn with the caller's die and choices. Says whether it wins."""
        misses = sixes = 0
        while True:
            face = roll()
            sixes = sixes + 1 if face == 6 else 0
            if sixes == 3 and "three-sixes" in self.rules:
                return False
            if face != 6 and misses < 2 and self.may_try_again(seat):
                misses += 1
                continue
            if moves := self.moves(seat, face):
                pawn, distance = choose(seat, set(moves))
                self.move(seat, pawn, moves[pawn, distance])
            if all(at in GOAL for at in self.pawns[seat]):
                return True
            if face != 6:
                return False
