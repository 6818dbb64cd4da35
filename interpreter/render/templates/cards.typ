// The fronts and backs of cards and tiles.
#import "common.typ": *

#let (card-width, card-height, rim) = (63mm, 88mm, 4mm)
#let (inner-width, inner-height) = (card-width - 2 * rim, card-height - 2 * rim)
#let text-sizes = (11, 10, 9, 8, 7.5, 7, 6.5)
#let title-sizes = (15, 13, 11.5, 10, 8.5, 7)
#let (band-height, badge-width, gap, least-picture) = (12mm, 12mm, 2mm, 18mm)
#let back-colour = rgb("#344877")

#let title-room(face) = inner-width - 3mm - if face.numbers == () { 0mm } else { badge-width }
#let title-of(face, size) = {
  set par(leading: 0.35em)
  text(size * 1pt, weight: "bold", face.title)
}

#let number(heading, value, width) = align(center + horizon, stack(
  spacing: 0.32em,
  squeezed(width, text(1.5em, weight: "bold", value)),
  squeezed(width, text(calc.clamp(0.72 * text.size.pt(), 6, 13) * 1pt, heading)),
))

#let traits(face) = if face.traits != () {
  context align(center, text(calc.max(0.82 * text.size, 6pt), style: "italic", fill: faint, face.traits.join(" · ")))
}

// The first number stands beside the title, where a fanned hand shows it.
#let further-numbers(face) = if face.numbers.len() > 1 {
  set par(leading: 1mm)
  align(center, face.numbers.slice(1).map(((heading, value)) => box(
    stroke: 0.5pt + hairline, radius: 1.2mm, inset: (x: 0.4em, y: 0.4em),
    context {
      let wanted = measure(number(heading, value, 24mm)).width
      box(width: calc.max(wanted, 2.2 * text.size), number(heading, value, 24mm))
    },
  )).intersperse(h(1mm, weak: true) + sym.zws).join())
}

#let wording(words) = if words != "" {
  set par(leading: 0.3em)
  set text(bottom-edge: -0.2em)
  align(if words.len() < 160 { center } else { left }, text(hyphenate: words.len() >= 160, words))
}

#let shortened(face, kept) = if kept == none { face.text } else {
  face.text.clusters().slice(0, kept).join(default: "") + "… ☞"
}

// The sizes of a card's title and text. If even the smallest overflows, so many letters are `kept`.
#let fit(face) = {
  if face.tile != none { return (kept: if face.text != "" { 0 }) }
  let room = title-room(face)
  let title = title-sizes.find(size => {
    let words = face.title.split().filter(is-unbroken).map(word => measure(title-of((title: word), size)).width)
    calc.max(0pt, ..words) <= room and measure(title-of(face, size), width: room).height <= band-height - 3mm
  })
  let fits(size, words, picture) = {
    let parts = (traits(face), wording(words), further-numbers(face)).filter(part => part != none)
    let heights = parts.map(part => measure(text(size * 1pt, part), width: inner-width).height + gap)
    let reserved = if face.corners != none { 46mm } else if face.picture != none { picture + gap } else { 0mm }
    heights.sum(default: 0mm) + reserved + 1mm <= inner-height - band-height
  }
  let long-words = face.text.split().filter(word => word.len() > 12 and is-unbroken(word))
  let widest = calc.max(1pt, ..long-words.map(word => measure(text(1pt, word)).width))
  // A picture gives way to the text only once that has become small.
  let size = text-sizes.find(size => (
    (size * widest <= inner-width or size == text-sizes.last())
      and fits(size, face.text, if size > 8 { 30mm } else { least-picture })
  ))
  let kept = if title == none { face.text.clusters().len() }
  if size == none {
    let (low, high) = (0, face.text.clusters().len())
    while low < high {
      let middle = calc.quo(low + high + 1, 2)
      if fits(text-sizes.last(), shortened(face, middle), least-picture) { low = middle } else { high = middle - 1 }
    }
    kept = low
  }
  let least = text-sizes.last()
  let has-traits = size != none or fits(least, shortened(face, 0), least-picture)
  (title: title, text: if size == none { least } else { size }, kept: kept, has-traits: has-traits)
}

#let table-card(face, fit) = {
  let colour = rgb(face.colour)
  let words = shortened(face, fit.kept)
  let middle = if face.picture != none {
    image(face.picture, width: 100%, height: 100%, fit: "contain")
  } else if face.symbol != "" {
    layout(room => if room.height > 8mm {
      squeezed(room.width, text(calc.min(80pt, 0.9 * room.height), fill: colour.darken(35%), face.symbol))
    })
  } else if words == "" and face.numbers.len() <= 1 {
    squeezed(inner-width - 4mm, text(30pt, fill: colour.darken(45%), face.title))
  }
  let only-numbers = middle == none and words == ""
  if only-numbers {
    let sized(size) = text(size, further-numbers(face))
    middle = context {
      let height(body) = measure([#body], width: inner-width).height
      let room = inner-height - band-height - height(traits(face)) - 3 * gap
      let sizes = (26pt, 20pt, 15pt).filter(size => height(sized(size)) <= room)
      sized(sizes.at(0, default: fit.text * 1pt))
    }
  }
  let band = block(
    width: 100%, height: band-height, radius: 2mm, clip: true, fill: colour.lighten(68%),
    stroke: 0.7pt + colour.darken(15%),
    grid(
      columns: if face.numbers == () { 1fr } else { (badge-width, 1fr) }, rows: 100%, align: center + horizon,
      ..face.numbers.slice(0, calc.min(1, face.numbers.len())).map(((heading, value)) => grid.cell(
        fill: white, stroke: (right: 0.7pt + colour.darken(15%)),
        text(10.5pt, context number(heading, value, badge-width - 1.5mm)),
      )),
      pad(x: 1.5mm, if fit.title != none { title-of(face, fit.title) } else {
        squeezed(title-room(face), title-of((title: beginning(face.title, 30)), title-sizes.last()))
      }),
    ),
  )
  set text(fit.text * 1pt)
  let rows = (
    (auto, band), (auto, if fit.has-traits { traits(face) }), (1fr, middle),
    (if middle == none { 1fr } else { auto }, wording(words)),
    (auto, if not only-numbers { further-numbers(face) }),
  ).filter(row => row.last() != none)
  pad(rim, grid(
    columns: 100%, rows: rows.map(row => row.first()), row-gutter: gap, align: center + horizon,
    ..rows.map(row => row.last()),
  ))
}

// Where the pips of 1 to 10 lie, from -1 to 1 across and down.
#let pips(count) = {
  let sides(..downs) = downs.pos().map(down => ((-1, down), (1, down))).join()
  let middle(..downs) = downs.pos().map(down => (0, down))
  let (six, eight) = (sides(-1, 0, 1), sides(-1, -1 / 3, 1 / 3, 1))
  (
    middle(0), middle(-1, 1), middle(-1, 0, 1), sides(-1, 1), sides(-1, 1) + middle(0), six,
    six + middle(-0.5), six + middle(-0.5, 0.5), eight + middle(0), eight + middle(-2 / 3, 2 / 3),
  ).at(count - 1)
}

#let playing-card(face, fit) = {
  let (rank, suit, rank_name, suit_name, colour, ..rest) = face.corners
  set text(fill: if colour == none { ink } else { rgb(colour) })
  let pip(size) = squeezed(size, text(size, font: "New Computer Modern Math", top-edge: "bounds", bottom-edge: "bounds", suit))
  let both-ways(body) = for turn in (0deg, 180deg) { place(rotate(turn, box(width: 100%, height: 100%, body))) }
  // So that a 6 is no 9.
  let rank = if suit == "" and rank.contains(regex("^[69]+$")) { underline(offset: 0.12em, rank) } else { rank }
  both-ways({
    place(dx: 2.5mm, dy: rim, box(width: 9mm, align(center, stack(
      spacing: 1.6mm, squeezed(8.5mm, text(22pt, weight: "bold", rank)), pip(6.5mm),
    ))))
    place(top + center, dy: rim, squeezed(36mm, text(10pt, weight: "bold", suit_name)))
  })
  let facts = (..face.numbers.map(pair => pair.join(" ")), ..face.traits).join(" · ")
  place(top + right, dx: -rim, dy: 3mm, squeezed(if suit_name == "" { 44mm } else { 16mm }, text(6.5pt, fill: faint, facts)))
  let words = shortened(face, fit.kept)
  if words != "" {
    place(center + horizon, block(width: inner-width, stack(
      spacing: 3mm, pip(12mm), text(fit.text * 1pt, fill: ink, wording(words)),
    )))
  } else if rest.pips > 0 and suit != "" {
    for (across, down) in pips(rest.pips) {
      let one = pip(if rest.pips == 1 { 34mm } else { 14mm })
      place(center + horizon, dx: across * 12mm, dy: down * 26mm, rotate(if down > 0 { 180deg } else { 0deg }, one))
    }
  } else if rank_name == "" {
    place(center + horizon, squeezed(40mm, text(90pt, weight: "bold", rank)))
  } else {
    place(center + horizon, context box(
      width: 38mm, height: 66mm, radius: 2mm, stroke: 0.9pt + text.fill, fill: text.fill.lighten(92%),
      {
        place(line(start: (0%, 54%), end: (100%, 46%), stroke: 0.5pt + text.fill))
        both-ways({
          place(top + center, dy: 4.5mm, squeezed(34mm, text(46pt, weight: "bold", rank) + h(1mm) + pip(13mm)))
          place(top + center, dy: 20.5mm, squeezed(34mm, text(13pt, smallcaps(rank_name))))
        })
      },
    ))
  }
}

// Its name stands upright when it faces north.
#let tile(face, fit) = {
  place(image(face.tile, width: 100%))
  let facts = (face.title, ..face.numbers.map(pair => pair.join(" ")), ..face.traits)
  let name = facts.join(" · ") + if fit.kept != none { " ☞" }
  place(center + horizon, dy: 9.6mm, box(
    fill: white.transparentize(15%), radius: 1mm, inset: (x: 1mm, y: 0.7mm), squeezed(28mm, text(7pt, name)),
  ))
  if face.picture != none { place(center + horizon, image(face.picture, width: 15mm, height: 15mm, fit: "contain")) }
}

#let front(face, fit) = (
  if face.tile != none { tile } else if face.corners != none { playing-card } else { table-card }
)(face, fit)

// With a white rim, so that a back which the printer shifts a little marks no card.
#let back(lines) = pad(5mm, block(
  width: 100%, height: 100%, radius: 3mm, stroke: 1.2pt + back-colour, inset: 1.5mm,
  block(
    width: 100%, height: 100%, radius: 1.8mm, fill: back-colour.lighten(82%), inset: 2mm, clip: true,
    align(center + horizon, layout(room => {
      set text(fill: back-colour)
      let longest = calc.max(1pt, ..lines.first().split().map(word => measure(text(20pt, weight: "bold", word)).width))
      let size = calc.max(8pt, calc.min(20pt, 20pt * (room.width / longest), 600pt / lines.first().len()))
      text(size, weight: "bold", lines.first())
      for line in lines.slice(1) { parbreak(); line }
    })),
  ),
))
