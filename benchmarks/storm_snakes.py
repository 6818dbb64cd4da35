"""Three-player snakes and ladders as a PRISM model, built and solved by Storm with its defaults.

Prints the first player's chance to win, and the number of states, as JSON.
"""

import json
import tempfile
from pathlib import Path

import stormpy

PLAYERS = 3
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def model() -> str:
    """One command for each seat. With one for each seat and square, Storm takes twice as long."""
    lines = ["dtmc", "module game", f"turn : [0..{PLAYERS - 1}] init 0;"]
    lines += [f"p{seat} : [0..100] init 0;" for seat in range(PLAYERS)]
    for seat in range(PLAYERS):
        before, after = (seat - 1) % PLAYERS, (seat + 1) % PLAYERS
        ends = (_end_of_move(f"p{seat}", die) for die in range(1, 7))
        moves = " + ".join(f"1/6 : (p{seat}'={end}) & (turn'={after})" for end in ends)
        lines.append(f"[] turn={seat} & p{before}<100 -> {moves};")
    return "\n".join([*lines, "endmodule"])


def _end_of_move(pawn: str, die: int) -> str:
    end = f"({pawn}+{die}>100 ? {pawn} : {pawn}+{die})"
    for start, to in (LADDERS | SNAKES).items():
        if start >= die:
            end = f"({pawn}={start - die} ? {to} : {end})"
    return end


def main() -> None:
    """Builds and solves."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "snakes.pm")
        path.write_text(model())
        program = stormpy.parse_prism_program(str(path))
    (question,) = stormpy.parse_properties("P=? [F p0=100]", program)
    chain = stormpy.build_model(program, [question])
    result = stormpy.model_checking(chain, question, only_initial_states=True)
    print(json.dumps({"wins": [float(result[chain.initial_states[0]])], "states": chain.nr_states}))


if __name__ == "__main__":
    main()
