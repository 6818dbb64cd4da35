"""The stated limits. Each is far above any real game; input past one is refused by name."""

RULE_FILE_BYTES = 1_000_000
SHEETS = 16
"""That one rule file names."""
SHEET_BYTES = 5_000_000
SHEET_UNPACKED_BYTES = 30_000_000
SHEET_ROWS = 20_000
SHEET_CELLS = 500_000
"""In the rectangle from A1 to the farthest cell that holds something."""
SHEET_CHARACTERS = 2_000_000
SHEET_ROW_CHARACTERS = 50_000
PICTURE_BYTES = 30_000_000
PICTURE_PIXELS = 50_000_000
BOARD_PAGES = 48
"""Over which a kit spreads a board."""
KIT_BYTES = 500_000_000
TRACE_BYTES = 20_000_000
LINE = 100_000
"""Characters in a line, and words and signs in one that goes on over several."""
NESTING = 60
"""Of blocks, brackets and chains of operators in a file."""
EXPANSION = 150
"""The same, once definitions, procedures and events are counted where they are used."""
EXTENDS = 16
DECLARATIONS = 2_000
"""In one file or variant, examples included."""
VARIANTS = 64
PHASES = 200
LINKS = 100
"""From one field, and different labels on a board."""
PLAYERS = 16
MEMBERS = 4_000
"""Of a kind, a board or a set."""
SHAPE_FIELDS = 32
CARDS = 5_000
"""Of one kind, in all piles together."""
ABILITY_DEPTH = 20
FACES = 1_000
LIST_ITEMS = 256
OPTIONS = 65_536
"""What a decision could ever offer, if they are all to be listed. One with more is wide."""
WIDE_TRIES = 500_000
"""Combinations that the rules are tried on, for one step of a wide decision."""
NUMBER = 1_000_000_000
KEPT_SLOTS = 20_000
INSTRUCTIONS = 100_000
"""Also the steps that it takes to work out a game's constants, tables and board."""
WAITING_EFFECTS = 16
"""Put off with `later` to one phase."""
DEFAULT_MAX_STATES = 5_000_000
"""What `solve` goes through before it gives up, unless it is told otherwise."""
MOST_STATES = 1_000_000_000
MOST_GAMES = 10**15
MOST_WORKERS = 256
MOST_BALANCE_GAMES, MOST_BALANCE_EFFORT = 200_000, 1_000
MOST_COMPARED = 200
"""Sets of rules in one comparison."""
MOST_TUNED = 10_000
"""Values of one option that `tune` chooses from."""
MOST_TRIALS = 10_000
REMARK, REMARKS = 1_000, 300
"""Characters in a playtester's remark, and remarks of one seat in a game."""
UNASKED_INPUTS, UNASKED_SECONDS = 20_000, 3
"""Rolls, deals and forced moves in a row at a table of the studio, and their processor time."""
ERRANDS = 4
"""That a studio runs at once."""
IDLE_TABLES = 16
"""That the studio keeps in memory while no page shows them."""
DESK_MESSAGE_BYTES, SEAT_MESSAGE_BYTES = 8_000_000, 16_000
DESK_MESSAGES, SEAT_MESSAGES = 500, 20
"""In a second, after three seconds' worth at once."""
PAGES, PAGES_OF_A_DEVICE = 500, 16
