"""The wording of the diagnostics about files."""

MESSAGES: dict[str, tuple[str, str]] = {
    # Files
    "missing-file": ('There is no game or file called "{name}".', "{hint}"),
    "missing-file.unquoted": (
        'There is no shipped game called "{name}".',
        "Put the name of a file of your own in double quotes.",
    ),
    "missing-file.in-folder": ("There is no .rules file in {folder}.", ""),
    "unformattable": (
        "The standard layout would change what this file means, so it keeps its own.",
        "This is a fault of ruleplay, not of the file.",
    ),
    "unformattable.trace": ("{file} is a trace, and only rule files are formatted.", ""),
    "missing-file.traces": ("There is no .trace file in {folder}.", ""),
    "unreadable-file": ("{file} cannot be read: {cause}.", ""),
    "unreadable-file.folder": ("{file} is a folder.", 'Did you mean "{inside}"?'),
    "unreadable-file.special": ("{file} is not an ordinary file.", "Name a file, not a folder."),
    "unwritable-file": ("{file} cannot be written: {cause}.", ""),
    "unwritable-file.format": (
        "This is written as {format}, which {file} would not be taken for.",
        "Call it {better}.",
    ),
    "unwritable-file.input": ("{file} is being read, and would be lost.", "Write to {better}."),
    "no-board.picture": ('"{title}" has no board to draw.', 'For its rules, try "ruleplay book".'),
    "unwritable-file.special": ("{file} is not an ordinary file.", "Name a file, not a folder."),
    "unwritable-file.exists": (
        "{file} exists already.",
        "Choose another folder, or move that file away.",
    ),
    "unwritable-file.own-trace": (
        "This would replace {file} with something that says less.",
        "Give --trace another file.",
    ),
    "unwritable-file.content": (
        "{file} holds something other than {format}, which would be lost.",
        "Write to {better}, or delete the file first.",
    ),
    "unwritable-file.kept": (
        "{file} holds a game that somebody typed, edited or played, which would be lost.",
        "Write to {better}, or delete the file first.",
    ),
    "unwritable-file.open": (
        'The game in {file} is open in another "ruleplay play".',
        'Type "quit" there first.',
    ),
    "unwritable-file.changed": (
        "Something else has changed {file} during the game, so the last step is not saved.",
        "Go on from what the file holds by --resume.",
    ),
    "unwritable-file.system": ("The command could not go on: {cause}.", ""),
    "unwritable-file.game": (
        "{file} exists already, and a new game would replace it.",
        "Go on with its game by --resume, or give --trace another file.",
    ),
    "not-utf8": (
        "{file} is not UTF-8 text, from line {line} on.",
        'Open it in a text editor, and use "Save as" with the encoding UTF-8.',
    ),
    "version": (
        "This {what} is of version {number}, and this ruleplay reads version 1.",
        "Install a newer ruleplay.",
    ),
    "limit": (
        "{what} is over the limit of {limit}.",
        "No real game needs that much. Look for a slip, such as a digit too many.",
    ),
    "limit.expansion": (
        "The nesting through definitions, procedures and events is over the limit of {limit}.",
        "Use fewer that rely on one another. A loop or a decision counts as several levels.",
    ),
    "limit.program": (
        "The size of the program is over the limit of {limit}.",
        "Each use of a definition, a procedure or an event counts in full. Work a value out once, "
        'with "let", and use a loop in place of many similar lines.',
    ),
    "limit.options": (
        '"{name}" could be more than {limit} different things.',
        'Choose among numbers with a declared range, such as "let most: 0 to 20 = ...".',
    ),
    "limit.look-ahead": (
        "Looking ahead in this plan is over the limit.",
        "Make sure that the plan cannot go on for ever, and rule out hopeless choices early.",
    ),
    "limit.deal": (
        "This could hold more than {limit} different numbers, which is too many to deal from.",
        'Declare a range, such as "kind Tile: 1 to 9", and make this a list of Tile.',
    ),
    "limit.later": (
        "More than {limit} effects are waiting for one phase.",
        'Make sure that a "later" does not put itself off again and again.',
    ),
}
