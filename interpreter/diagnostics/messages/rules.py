"""The wording of the diagnostics about rule files."""

MESSAGES: dict[str, tuple[str, str]] = {
    # Syntax
    "syntax.unexpected": ('I cannot read this line from "{found}" on.', "{hint}"),
    "syntax.trailing": (
        "The line is complete before this.",
        'Put it on a line of its own. If it is a note, write "#" before it.',
    ),
    "syntax.inline-if": (
        'A value cannot be chosen with "if" and "otherwise" inside a line.',
        'Use a definition with one case a line: "define price:", and under it "2 if ready" and '
        '"1 otherwise". Then write its name where the value is needed.',
    ),
    "syntax.winners": ("Several winners stand in braces.", "Write it like this: {line}"),
    "syntax.move-from": (
        '"move" is for a piece on a board, and has no "from".',
        'From one set to another, write two lines: "remove {thing} from {start}" and '
        '"add {thing} to {end}". For a piece, write "move {thing} to {end}".',
    ),
    "syntax.no-type": (
        'An attribute needs a type before the "=".',
        "Write it like this: {head}: {type} = {value}",
    ),
    "syntax.no-type-at-all": (
        'An attribute needs a type before the "=".',
        'Write "{head}: TYPE = {value}". The type is a kind, Field, Player, "set of ..." or '
        '"optional ...".',
    ),
    "syntax.no-type-formula": (
        "An attribute needs a type, and it does not follow other values by itself.",
        'A definition does: "define {name} = {value}". If this is only the value to begin with, '
        'put a type such as ": Number" before the "=".',
    ),
    "syntax.unfinished": ("This line stops before it is complete.", "{hint}"),
    "syntax.comparison": ('This comparison is not written with "{wrong}".', "{mended}"),
    "syntax.assignment": ('A value is given with a single "=".', "{mended}"),
    "syntax.spelling": ('Here the language has "{right}" in place of "{wrong}".', "{mended}"),
    "syntax.range": ('A range is written with "to".', "{mended}"),
    "syntax.dash": ('This is a long dash, not the minus sign "-".', "{mended}"),
    "syntax.look-alike": ('This looks like "{right}", but is another character.', "{mended}"),
    "syntax.braces": (
        "A block begins with a colon, and is indented. It has no braces.",
        "{mended}",
    ),
    "syntax.empty-brackets": ("Brackets with nothing in them are left out.", "{mended}"),
    "syntax.return": ('A definition gives its value without "return".', "{mended}"),
    "syntax.surplus": ('This "{wrong}" does not belong here.', "{mended}"),
    "syntax.doubled": ('This "{wrong}" stands here twice.', "{mended}"),
    "syntax.misspelt": ('I do not know "{wrong}" here.', 'Did you mean "{right}"?'),
    "syntax.capitals": ('"{right}" is written in small letters.', "{mended}"),
    "syntax.reserved": (
        '"{wrong}" is a word of the language, so it cannot be a name.',
        'Pick another name, such as "my_{wrong}".',
    ),
    "syntax.hyphen": ('A name cannot have a hyphen in it; use "_".', "{mended}"),
    "syntax.digit-first": (
        "A name cannot begin with a digit.",
        "Begin it with a letter, or put a sign between the number and the word.",
    ),
    "syntax.two-words": (
        "These two words stand side by side with nothing to join them.",
        'If they are one name, write "{joined}". If not, a comma, a dot or a word is missing.',
    ),
    "syntax.colon": ("A colon is missing here.", "{mended}"),
    "syntax.missing": ('"{right}" is missing here.', "{mended}"),
    "syntax.missing-one-of": ("Something is missing here.", "It could be {words}."),
    "syntax.value-missing": ("A name or a value is missing here.", ""),
    "syntax.number-missing": ("A number is missing here.", ""),
    "syntax.runs-on": (
        'A line that ends in "{wrong}" goes on below, but nothing there continues it.',
        'Remove the "{wrong}", or write what should follow it.',
    ),
    "syntax.fraction": (
        "The language has only whole numbers.",
        "Count in smaller units, such as halves or tenths.",
    ),
    "syntax.comment": ('A comment begins with "#".', 'Write "#", and the comment after it.'),
    "syntax.character": (
        'The sign "{wrong}" means nothing here.',
        'Remove it. Names have only letters, digits and "_", and text stands in double quotes.',
    ),
    "syntax.invisible": (
        "There is an invisible character here: {name}, {code}.",
        "Delete it wherever it occurs, or type the line again.",
    ),
    "syntax.rich-text": (
        "This file was saved as rich text.",
        'Save it as plain text. In TextEdit, choose "Make Plain Text" in the Format menu.',
    ),
    "syntax.curly-quotes": (
        'This is a curly quote, and text needs straight ones: ".',
        'Replace all of them, and turn off "smart quotes" in your editor. {mended}',
    ),
    "syntax.single-quotes": ("Text stands in double quotes.", 'Write " at both ends.'),
    "syntax.triple-quotes": (
        "Text cannot run over several lines.",
        'Give each line its own pair of quotes, "like this". Such lines are joined.',
    ),
    "syntax.open-quote": (
        "This quote is never closed.",
        'Add a " where the text ends. If it takes several lines, each needs its own pair.',
    ),
    "syntax.close-quote": (
        "This quote has no partner.",
        'Add a " where the text begins, or remove this one.',
    ),
    "syntax.inner-quotes": (
        "The quote before this ends the text.",
        'Write \\" for a quote inside a text.',
    ),
    "syntax.unquoted": ("This text needs double quotes.", "{mended}"),
    "syntax.unquoted-name": (
        "A name with a space or a sign in it needs double quotes.",
        "{mended}",
    ),
    "syntax.in-place": ('Only "+=" and "-=" have a short form.', "{mended}"),
    "syntax.belongs-under": (
        "This sentence stands where it describes nothing.",
        'Indent it under what it describes. A note for readers of the file begins with "#".',
    ),
    "syntax.belongs-at-margin": (
        "This line cannot stand inside another.",
        "Move it out to the left margin.",
    ),
    "syntax.belongs-in-turn": (
        "This line is something that happens in the game, and nothing here says when.",
        'Indent it under a phase, a setup, a procedure, or an event\'s "on landing:" or "when".',
    ),
    "syntax.belongs-after-if": (
        'This "otherwise" follows no "if", decision or plan.',
        "Put it directly after the one that it belongs to, and indent it just as far.",
    ),
    "syntax.belongs-in-event": (
        "This line belongs in an event.",
        'Indent it directly under a line such as "event bonus:".',
    ),
    "syntax.belongs-in-board": (
        "This line belongs in a board.",
        'Indent it under "board NAME:", or in a house rule under "change board NAME:".',
    ),
    "syntax.belongs-in-example": (
        "This line belongs in an example.",
        'Indent it under a line such as: example "What it shows":',
    ),
    "syntax.belongs-in-definition": (
        "This line belongs in a definition.",
        'Indent it under "define NAME:".',
    ),
    "syntax.backslash": (
        "This text has a backslash that I cannot read.",
        'Write \\\\ for a backslash and \\" for a quote.',
    ),
    "bracket.open": ("This bracket is never closed.", 'Add a "{closer}".'),
    "bracket.surplus": ('This "{closer}" closes no bracket.', "Remove it, or add the opening one."),
    "indentation.mixed": (
        "This line mixes tabs and spaces with the lines above it.",
        "Indent the whole file with spaces, or the whole file with tabs.",
    ),
    "indentation.between": (
        "This line does not line up with any line above it.",
        "Indent it exactly as far as the lines that it belongs with.",
    ),
    "indentation.no-block": (
        "This line ends in a colon, but nothing is indented under it.",
        "Indent the lines that belong to it by two more spaces.",
    ),
    "indentation.too-deep": (
        "This line is indented further than the one above it.",
        "Line the two up. Lines are indented further only under one that ends in a colon.",
    ),
    "indentation.first": (
        "This line is indented, but there is no line above that it could belong to.",
        'Begin the file at the left margin, with a line such as: game "My game"',
    ),
    # Composing
    "extends-cycle": ("These files extend each other in a circle.", "Let one of them stand alone."),
    "bad-house-rule.no-base": (
        "{file} does not say which game it changes.",
        'Begin it with a line such as "extends safiras".',
    ),
    "bad-house-rule.other-variant": (
        "{file} is only for the variant {only}, not for {variant}.",
        "Play that variant, or leave this house rule out.",
    ),
    "bad-house-rule.whole-game": (
        "{file} is a whole game, not a house rule.",
        'A house rule has a line such as "extends safiras".',
    ),
    "bad-house-rule.other-game": (
        'This house rule is for "{theirs}", not for "{ours}".',
        'Play it with the game that its "extends" line names.',
    ),
    "conflict": (
        "Both this file and {other} decide the {what}.",
        "Leave one of them out, or let one extend the other, so that it has the last word.",
    ),
    "nothing-to-change": ("There is no {what} to change.", "{hint}"),
    "incomplete.game": (
        "This file does not say what game it is.",
        'Begin with a line such as: game "My game". A house rule needs a line such as: '
        "extends safiras.",
    ),
    "incomplete.players": (
        "This game does not say how many play.",
        'Add a line such as "players 2 to 4".',
    ),
    "incomplete.turn": (
        "This game does not say what happens in a turn.",
        'Add "turn:", and the steps of a turn under it.',
    ),
    "duplicate": (
        "The {what} is here twice.",
        "Rename or remove one of the two.",
    ),
    "duplicate.line": (
        "This is the same as the line before it.",
        'Remove one of the two. To do something twice, put it under "repeat 2 times:".',
    ),
    "duplicate.extends": (
        "A file can extend only one other.",
        "Stack more house rules with --with.",
    ),
    "duplicate.inherited": (
        "The game already has the {what}.",
        'To change it, begin this line with "replace". To add another, give it a new name.',
    ),
    "duplicate.name": ('The name "{name}" is already taken.', "Rename one of the two."),
    "duplicate.attribute": (
        'The name "{name}" belongs to an attribute, which this would hide and not change.',
        'Pick a new name. To keep the value, follow it with "{name} = " and that name.',
    ),
    "duplicate.local": (
        'The name "{name}" is already in use here.',
        'To change its value, write "{name} = ..." without "let". Otherwise pick a new name.',
    ),
    # Players and options
    "player-count": (
        "This game is for {allowed} players, not {count}.",
        'Play with {allowed}, or change the game\'s "players" line.',
    ),
    "player-name": (
        '"{name}" cannot be a player\'s name.',
        "A name needs at least one character, and no control characters.",
    ),
    "player-name.twice": ('Two players are called "{name}".', "Give each a name of their own."),
    "player-name.taken": (
        '"{name}" is a choice in this game, so no player can be called that.',
        "Pick another name.",
    ),
    "bad-look.colour": (
        'I cannot draw anything in the colour "{name}".',
        '{hint} Write a colour such as "#d9433b", or one of these in quotes: {known}.',
    ),
    "bad-look.quotes": ("This {name} must stand in double quotes.", ""),
    "bad-look.shape": ('This cannot be drawn in the shape "{name}".', "It can be {shapes}."),
    "bad-option": ('The option "{name}" cannot have this value.', "{hint} It can be {allowed}."),
    "bad-option.require": ('The requirement "{name}" is not met with {values}.', ""),
    # Names and types
    "unknown-name": ('There is no {what} called "{name}".', "{hint}"),
    "unknown-name.value": ('Nothing is called "{name}".', "{hint}"),
    "unknown-name.attribute": ('This is {owner}, which has no "{name}".', "{hint}"),
    "unknown-name.part": (
        'This rule is about "{name}", but one of the decisions called "{decision}" does not '
        "choose that.",
        "Decisions that share a name share their rules. Call what they choose by the same name "
        "too, or give the decisions different names.",
    ),
    "unknown-name.needs-owner": (
        'Each {owner} has "{name}", so say whose you mean.',
        "{hint}",
    ),
    "unknown-name.owner": (
        "I cannot tell who has this.",
        'Write "the table has", "the turn has", or "each" and a kind, as in "each player has".',
    ),
    "ambiguous": ('"{name}" could be {sorts} here.', "Rename one of them."),
    "ambiguous.attribute": (
        '"{name}" could be this field\'s {attributes}.',
        'Say which, as in "{first} = {name}".',
    ),
    "ambiguous.choice": (
        '"{name}" could mean either of two choices here.',
        "The second counts only inside its own block, so do there what should come of it.",
    ),
    "ambiguous.subject": (
        'This can be about each "{one}" or about each "{other}", but not both.',
        'Go through one of them with "any(...)" or "all(...)".',
    ),
    "type-mismatch": (
        '"{text}" is {found}, but {wanted} is needed here.',
        "{hint}",
    ),
    "type-mismatch.or": (
        'Each side of an "or" must be a whole condition.',
        'Write "{subject} in {{{one}, {other}}}".',
    ),
    "type-mismatch.all": (
        '"all" needs a yes or no for each thing.',
        "Write it like this: all(player.coins > 0 for each player in players).",
    ),
    "type-mismatch.adjust": (
        '"{text}" is not a number.',
        'Write "add ... to {text}" or "remove ... from {text}".',
    ),
    "type-mismatch.add": (
        '"{text}" is a number, not a set or a list.',
        'Write "{text} += ..." or "{text} -= ...".',
    ),
    "type-mismatch.after": (
        "Fields follow each other by their links, and not in one order.",
        'Write "ahead({text}, {steps})".',
    ),
    "type-mismatch.move": (
        '"{text}" is not something that can move.',
        'Move an attribute that holds a field, declared like "each player has pawn: Field = '
        'start".',
    ),
    "not-a-type": (
        '"{text}" does not say what sort of value this is.',
        'Write a kind, a range such as "0 to 10", Number, Truth, "optional ...", "set of ..."'
        ' or "list of up to ...".',
    ),
    "not-a-type.member": (
        "The members of a kind must be plain names.",
        'Write "kind Size: small, extra_large", or one range, as in "kind Rank: 1 to 10". '
        "The words yes, no and none are taken.",
    ),
    "out-of-range.set-of-numbers": (
        "A set can hold only numbers from 0 to {most}, and these could be others.",
        'Give the number a range, as in "let n: 0 to 20 = ...", or use a list.',
    ),
    "incomplete.type": (
        'I cannot tell what "{name}" will hold.',
        'Say so, as in "let {name}: set of Colour = {{}}" or "let {name}: optional Field = none".',
    ),
    "incomplete.start": (
        '"{name}" has no value to begin with.',
        'Add "= ..." with its first value, or write "optional {type}" to let it begin as none.',
    ),
    "not-constant": (
        '"{text}" is not known before the game begins.',
        "Use numbers, options and kinds here. Work anything else out in a setup, or in a "
        '"define" if it should follow the game.',
    ),
    "not-changeable": (
        '"{text}" cannot be changed.',
        'Only attributes and names made with "let" can.',
    ),
    "argument-count": (
        '"{name}" is given too {amount} values here.',
        "Write it like this: {form}.",
    ),
    "argument-count.assign": (
        'The two sides of this "=" do not pair up: {places} before it, {values} after it.',
        "Give each its value. A set goes in {{ }} and a list in [ ].",
    ),
    "argument-count.roll": (
        "The dice and the faces of this roll do not pair up: {dice} before the colon, {faces} "
        "after it.",
        'Name each die, as in "roll first_die, second_die: 3, 5".',
    ),
    "argument-count.refuse": (
        "Only one input at a time can be refused.",
        "Put those before it on a line of their own.",
    ),
    "argument-count.in-order": (
        "This line has {fields} fields but {items} things to put on them.",
        '"in order" puts one thing on each field.',
    ),
    "recursion": ('"{name}" uses itself.', 'Use a loop such as "repeat" or "while" instead.'),
    "incomplete.cases": (
        '"{name}" needs a last case that always applies.',
        'End with a line such as "0 otherwise".',
    ),
    "no-effect.case": ("This case can never apply.", 'Give the line before it an "if".'),
    "no-board": (
        "This needs a board, and the game has none.",
        'Declare one: "board road:", and under it for example "track 1 to 20".',
    ),
    "no-board.grid": (
        "This needs a board with a grid.",
        'Write for example "grid 3 by 3" in the board.',
    ),
    "incomplete.score": (
        "Nobody can lead, because the game has no score.",
        'Declare one, as in "score = player.points".',
    ),
    "empty.field-range": (
        "I cannot count from the one field to the other.",
        'Write a range like "1 to 9" or "A1 to A3".',
    ),
    "junction.fork": (
        "From field {field} the way leads to {ends}, and nothing says which to take.",
        'Give all but one of the links a label with "by", or let a player choose among the '
        "neighbours.",
    ),
    "empty.board": (
        "This leaves the board without any field.",
        'Write for example "track 1 to 20" or "grid 3 by 3".',
    ),
    "empty.range": ("There is no number from {low} up to {high}.", "Put the smaller number first."),
    "empty.players": (
        "Nobody could play this game.",
        'Write at least 1, and the smaller number first: "players 2 to 4".',
    ),
    "empty.die": ("This die has no faces.", 'Write for example "1 to 6".'),
    "empty.collection": ("This is always empty.", "Put something in, or leave it out."),
    "leak.roll": (
        'Everyone sees a roll, so this does not keep it secret in "{name}".',
        "For a die under a cup, deal from a secret set of its faces, and then put the face back.",
    ),
    "leak.deal": (
        'Everyone sees "{name}", so a secret dealt from it would be known.',
        'Declare it with "has secret {name}".',
    ),
    # Where statements may stand
    "misplaced.in-variant": (
        "This cannot stand inside a variant.",
        "Move it out to the left margin.",
    ),
    "misplaced.in-rule": (
        "A rule only judges a choice; it cannot do this.",
        'Use "must", "prefer", "if", "for each" and "let" here. Put what happens in a phase.',
    ),
    "misplaced.in-setup": (
        'There is no turn during set-up, so "{text}" cannot work here.',
        'Move it into a phase. To pick who begins, write "... plays next".',
    ),
    "misplaced.in-when": (
        'A "when" can come true in any phase, so "{text}" cannot work here.',
        'Use "end turn", or test the condition with "if" in a phase.',
    ),
    "misplaced.end": (
        "This is not inside a {scope}, so there is none to end.",
        'Did you mean "end phase" or "end turn"?',
    ),
    "misplaced.phase": (
        'A phase must stand directly under "turn:".',
        'In a house rule, write "add phase ... after ...:".',
    ),
    "misplaced.must": (
        '"must" belongs in a rule or a plan.',
        'To forbid a choice, write "rule NAME for DECISION:" and put it there.',
    ),
    "misplaced.prefer": (
        '"prefer" belongs in a rule.',
        'Write "rule NAME for DECISION:" and put it there.',
    ),
    "misplaced.when": (
        'An event with a "when" lies on no field, so it can have no parameters.',
        'Remove the parameters, or use "on landing" in place of "when".',
    ),
    "misplaced.while-passing": (
        "No piece can be moved while one is passing a field.",
        'Put it off with "later", or stop the move with "until".',
    ),
    "misplaced.procedure": (
        '"{name}" is a procedure: it does something, but has no value.',
        'Put it on a line of its own, or use "define" for a value.',
    ),
    "misplaced.text": (
        "Text in quotes cannot be used as a value.",
        "Write a name without quotes. A sentence goes on a line of its own.",
    ),
    "misplaced.where": (
        '"where" must follow a name and the things that it stands for.',
        "Write it like this: player in players where player.coins > 0.",
    ),
    "misplaced.way-out": (
        '"or ..." must be the last option of the decision itself.',
        "Move it to the end of the decision's own line.",
    ),
    "misplaced.way-out-of-sets": (
        'A choice among sets needs no "or ...".',
        "The empty set stands for choosing nothing.",
    ),
    "misplaced.none-option": (
        "To let a player choose nothing, give that choice a word.",
        'End the options with something like ", or pass".',
    ),
    "misplaced.pieces": (
        "Only players can have a number of pieces.",
        'Write "each player has", or declare a kind that names them.',
    ),
    "misplaced.in-plan": (
        "A plan looks ahead, so it cannot hold {what}.",
        "Move this before or after the plan.",
    ),
    "no-effect.value": (
        "This is a value, and nothing is done with it.",
        'To change it, write "... = ..." or "... += ...". To test it, begin with "if" or "must".',
    ),
    "no-effect.reveal": (
        '"{text}" is no secret, so there is nothing to reveal.',
        'Remove this, or declare it with "has secret".',
    ),
    "no-effect.otherwise": (
        'This never runs, because "{word}" can always be chosen.',
        'Remove the "otherwise", and ask "if ... is {word}" instead.',
    ),
    "no-effect.unreached": ("The game never comes to this line.", "Move it up, or remove it."),
    "no-effect.dash": (
        "This takes {high} away from {low}. It is no range.",
        'Did you mean "{low} to {high}"?',
    ),
    "no-effect.not-not": ('The one "not" undoes the other.', "Remove one of them, or both."),
    "no-effect.same-value": (
        "This sets something to the value that it has already.",
        'Check both sides of the "=".',
    ),
    "no-effect.same-sides": (
        "This compares something with itself, so the answer is always the same.",
        "Check both sides.",
    ),
    "no-effect.never-equal": (
        '"{text}" goes from {low} to {high}, so it is never {value}.',
        "Check the number, and the range that is declared.",
    ),
    "no-effect.rule": (
        'This rule forbids nothing, because it has no "must" and no "prefer".',
        "A sentence only explains a rule. Add a line such as: must amount <= heap",
    ),
    "no-effect.never-rolled": (
        '"{name}" is never rolled, so it always shows its first face.',
        'Add "roll {name}" before this.',
    ),
    "no-effect.one-face": (
        "This die has only one face.",
        'Write a range with "to", as in "1 to 6", or list the faces with commas.',
    ),
    # The game as a whole
    "never-ends.no-ending": (
        "Nothing ends this game.",
        'Add a line such as "if active.coins >= 10: active wins" or "game ends in a draw".',
    ),
    "never-ends.unreached": (
        "This game can never end.",
        "Make sure that something changes what the ending asks for, and that play comes to it.",
    ),
    "junction": (
        "A move {moves} has no way on from field {field}.",
        'Add a link for it. A link without "by" serves all moves that have none of their own.',
    ),
    "dead-end": (
        "The way stops at field {field}, and no rule says what happens there.",
        'Let it lead on, as in "link {field} to ...", or put an event on it.',
    ),
    "unreachable-field": (
        "No piece can ever get to {fields}.",
        'Add a "link" that leads there, or begin its track on a field that pieces reach.',
    ),
    "unused": (
        'Nothing uses the {what} "{name}".',
        "Use it, or remove it. If you did use it, check the spelling there.",
    ),
    "unused.event": (
        'The event "{name}" lies on no field.',
        'Put it on one, with a line such as "7: {name}" in the board, or remove it.',
    ),
    "unused.never-set": (
        'Nothing ever gives "{name}" a value.',
        'Change it somewhere, or give it a value to begin with, after "=".',
    ),
    # While playing
    "out-of-range": (
        "{value} is outside the range {low} to {high}.",
        "Widen the declared range, or keep the number inside it with min(...) or max(...).",
    ),
    "out-of-range.set": (
        "This set has a number outside the range {low} to {high}.",
        "Widen the declared range.",
    ),
    "none": (
        '"{text}" is none here, but a value is needed.',
        'Ask first: "if {text} is not none".',
    ),
    "type-mismatch.die": ("This die does not show {wanted}.", "Ask first which die it is."),
    "division-by-zero": (
        "This divides by 0.",
        "Ask first whether the number is 0.",
    ),
    "list-full": (
        "This list is full: it holds only {capacity}.",
        'Raise the number after "up to".',
    ),
    "out-of-range.row": (
        "This grid has no row of {value} fields.",
        "Ask for 1 to {high} in a row, or make the grid larger.",
    ),
    "out-of-range.item": ('"{text}" has no item {value}.', "Items are counted from 1."),
    "out-of-range.field": (
        "There is no field {value}.",
        "Say what happens when the number is off the board.",
    ),
    "nothing-to-deal": ('Nothing is left in "{text}" to deal.', 'Ask first: "if any({text})".'),
    "empty.winners": (
        "There is nobody in this set of winners.",
        'For an end without a winner, write "game ends in a draw".',
    ),
    "no-option": (
        '{player} must decide "{name}", but has no legal option.',
        'Say what happens then, in an "otherwise:" under the decision.',
    ),
    "no-option.plan": (
        "There is no way to meet this plan.",
        'Say what happens then, in an "otherwise:" under the plan.',
    ),
    "endless-loop": (
        "This goes round and round without end.",
        "Give it a way out that can always be reached.",
    ),
    "endless-loop.turns": (
        "Turn follows turn without a roll or a decision.",
        'Say what happens when nobody can play, for example "game ends in a draw".',
    ),
    "broken-always": ('"{name}" should always hold, but now it does not.', ""),
}
