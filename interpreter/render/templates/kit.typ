// The kit of a prototype. Its data comes from paper/kit.py.
#import "common.typ": *
#import "blocks.typ": book-style, one-page, set-all
#import "cards.typ": back, front
#let words = data.words
#let runs = data.at("runs", default: ())

#set document(title: data.title, date: none)
#pdf.attach(data.attached.first(), read(data.attached.last(), encoding: none), mime-type: "application/json")
#show: house-style
#let caption(..parts) = context text(7.5pt, fill: faint, (
  beginning(data.title, 40),
  ..parts.pos().filter(part => part != ""), str(here().page()),
).join(" · "))
#set page(width: paper-width, height: paper-height, margin: margin, footer: align(center, caption()))
#let heading(words) = block(above: 1.5em, below: 0.8em, sticky: true, text(13pt, weight: "bold", words))

// The list of contents finds its pages by these marks.
#let mark(section) = [#metadata(section) <section>]
#let pages-of(section) = context {
  let marks = query(<section>).filter(one => one.value == section).map(one => one.location())
  link(marks.first(), (marks.first().page(), marks.last().page()).dedup().map(str).join("–"))
}

#let first-page = {
  text(26pt, weight: "bold", data.title)
  block(above: 1em, text(fill: faint, data.edition.join(" · ")))
  heading(words.contents)
  let is-duplex(line) = runs.any(run => run.section == line.section)
  table(
    columns: (1fr, auto, auto), inset: (x: 2mm, y: 1.7mm), stroke: (x, y) => (bottom: 0.4pt + hairline),
    table.header(..(words.what, words.pages, words.sides).map(word => text(9pt, fill: faint, word))),
    ..data.contents.map(line => (
      line.text, pages-of(line.section), if is-duplex(line) { strong(words.both-sides) } else { words.one-side },
    )).flatten(),
  )
  for (title, lines) in data.lists { heading(title); list(..lines) }
  heading(words.how)
  list(words.scale, ..if runs != () { (words.duplex,) }, ..data.notes)
  block(breakable: false, above: 1.4em, {
    box(width: 100mm, height: 3mm, stroke: (bottom: 0.6pt), for at in range(11) {
      place(bottom, dx: at * 10mm, line(angle: 90deg, length: 3mm, stroke: 0.6pt))
    })
    h(3mm)
    text(9pt, words.ruler)
  })
  if data.in-full != () {
    heading("☞ " + words.in-full)
    for face in data.in-full {
      let facts = (..face.numbers.map(pair => pair.join(" ")), ..face.traits)
      par(strong(face.title) + " " + emph(facts.join(" · ")) + linebreak() + face.text)
    }
  }
}

// Cards touch, so that one cut parts two, and lie in the middle, so that backs meet their fronts.
#let card-sheets(run) = {
  let (width, height) = in-mm(run.size)
  let (columns, rows) = (int((paper-width - 14mm) / width), int((paper-height - 14mm) / height))
  let (left, top) = ((paper-width - columns * width) / 2, (paper-height - rows * height) / 2)
  let sheet(side, cards, column-of) = page(margin: 0mm, footer: none, {
    mark(run.section)
    for (at, card) in cards.enumerate() {
      let (column, row) = (column-of(calc.rem(at, columns)), calc.quo(at, columns))
      place(dx: left + column * width, dy: top + row * height, card)
    }
    for column in range(columns + 1) {
      for down in (top - 5mm, paper-height - top + 1mm) {
        place(dx: left + column * width, dy: down, line(angle: 90deg, length: 4mm, stroke: 0.4pt))
      }
    }
    for row in range(rows + 1) {
      for across in (left - 5mm, paper-width - left + 1mm) {
        place(dx: across, dy: top + row * height, line(length: 4mm, stroke: 0.4pt))
      }
    }
    place(dx: left - 4.5mm, dy: top + 2mm, rotate(-90deg, reflow: true, squeezed(height - 4mm, caption(side))))
  })
  let cut-out = block.with(width: width, height: height, clip: true)
  let cards = run.cards.map(card => card.copies * ((
    cut-out(stroke: 0.25pt + hairline, front(card.face, card.fit)), cut-out(back(card.back)),
  ),)).join()
  pagebreak(to: "odd", weak: true)
  for some in cards.chunks(columns * rows) {
    sheet(words.fronts, some.map(array.first), column => column)
    sheet(words.backs, some.map(array.last), column => columns - 1 - column)
  }
}

// A page is cut along its left and top edges, and glued onto the strips of those before it.
#let board-page(board, part) = page(flipped: board.is_landscape, margin: 10mm, footer: none, {
  mark("board")
  let (shown, overlap) = (in-mm(part.size), board.overlap * 1mm)
  let dashed = (thickness: 0.5pt, dash: "dashed")
  let window = box(width: shown.first(), height: shown.last(), {
    place(box(clip: true, image(part.figure, width: 100%, height: 100%, fit: "stretch")))
    for (axis, turn) in ((0, 90deg), (1, 0deg)) {
      let (length, edge) = (shown.at(1 - axis), shown.at(axis))
      let at(along, across, body) = if axis == 0 { place(dx: across, dy: along, body) } else { place(dx: along, dy: across, body) }
      let rule = line(angle: turn, length: length + 8mm, stroke: dashed)
      if part.cuts.at(axis) { at(-4mm, 0mm, rule) }
      if part.goes_on.at(axis) {
        at(0mm, edge - overlap, rotate(turn, reflow: true, box(
          width: length, height: overlap, fill: white.transparentize(25%),
          align(center + horizon, text(8pt, fill: faint, words.glue)),
        )))
        for along in (-4mm, length) { at(along, edge - overlap, line(angle: turn, length: 4mm, stroke: 0.5pt)) }
      }
    }
  })
  place(if part.caption == "" { center + horizon } else { top + left }, window)
  place(bottom + center, dy: 4mm, caption(part.caption))
})

#let token-pages() = page(margin: (x: 12mm), {
  for (at, batch) in data.batches.enumerate() {
    block(sticky: true, above: 6mm, below: 2.5mm, mark(str(at)) + strong(batch.heading))
    set par(leading: 0mm)
    set text(top-edge: "baseline", bottom-edge: "baseline")
    block(for token in batch.tokens {
      let (width, height) = in-mm(token.size)
      let one = image(token.figure, width: width, height: height)
      if width > paper-width - 26mm { one = rotate(90deg, reflow: true, box(width: width, one)) }
      token.copies * (if token.has_outline { box(inset: 1mm, one) } else { box(place(one) + rect(width: width, height: height, stroke: 0.3pt + faint)) })
    } + mark(str(at)))
  }
})

#let score-sheet() = page({
  mark("score")
  heading(words.score-sheet)
  let seat((sign, colour, own-ink)) = circle(
    radius: 2.8mm, inset: 0mm, fill: rgb(colour), stroke: 0.4pt + faint,
    align(center + horizon, squeezed(4mm, text(9pt, weight: "bold", fill: rgb(own-ink), sign))),
  )
  let count = data.seats.len()
  table(
    columns: (44mm, ..count * (1fr,)), rows: (10mm, (paper-height - 58mm) / 27), align: horizon, stroke: 0.4pt + hairline,
    table.header(text(fill: faint, words.name), ..data.seats.map(seat)),
    ..data.score.map(row => {
      let cell = table.cell.with(colspan: if row.cells.len() == 1 { count } else { 1 }, align: center + horizon)
      (
        table.hline(stroke: if row.lines > 1 { 0.9pt } else { 0.5pt + faint }),
        table.cell(rowspan: row.lines, align: top, inset: (y: 2.6mm), if row.lines > 1 { row.heading } else { squeezed(40mm, row.heading) }),
        ..row.cells.map(first => cell(inset: 1pt, layout(room => squeezed(room.width, first)))), ..(row.lines - 1) * row.cells.map(_ => cell[]),
      )
    }).flatten(),
  )
  mark("score")
})

#first-page
#if "aid" in data { book-style(one-page(mark("aid") + set-all(data.aid) + mark("aid"))) }
#for run in runs { card-sheets(run) }
#if "board" in data { for part in data.board.parts { board-page(data.board, part) } }
#if data.at("batches", default: ()) != () { token-pages() }
#if "score" in data { score-sheet() }
