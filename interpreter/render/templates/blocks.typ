// Sets the blocks of book/blocks.py.
#import "common.typ": *

#let (accent, fresh-ink, fresh-tint) = (rgb("#344877"), rgb("#c2287f"), rgb("#fde3f1"))
#let anchor(name) = if name != "" [#metadata(none)#label("at-" + name)]
#let linked(name, make) = context {
  let found = if name != "" { query(label("at-" + name)) } else { () }
  make(if found != () { found.first().location() })
}
#let pill(fill, body, stroke: none) = box(
  fill: fill, stroke: stroke, radius: 0.3em, inset: (x: 0.3em), outset: (y: 0.22em), body,
)
#let badge(words) = pill(fresh-ink, text(0.72em, weight: "bold", fill: white, words))

#let run(one) = {
  let stressed = (
    plain: text, bold: strong, italic: emph, mark: badge, struck: words => strike(text(fill: faint, words)),
  ).at(one.stress)(one.text)
  if one.link == "" { return stressed }
  linked(one.link, place => if place == none { stressed } else { link(place, text(fill: accent, stressed)) })
}

#let item(one) = {
  let (name, sign, colour, ..) = one.paint
  let shown = if sign == "" { name } else { sign }
  if one.shapes != none {
    let height = (tile: 2.8em, shape: 2.4em, track: 0.6em).at(one.form, default: 1.5em)
    box(baseline: 25%, image(one.shapes, height: height, alt: name))
  } else if one.form == "back" {
    box(width: 0.9em, height: 1.15em, baseline: 20%, radius: 0.15em, fill: accent)
  } else if one.form == "card" {
    let stroke = (paint: faint, thickness: 0.4pt, dash: if one.covered { "dashed" })
    pill(white, stroke: stroke, text(fill: if colour == none { ink } else { rgb(colour) }, shown))
  } else if one.absent {
    text(fill: hairline, if colour == none { shown } else { "○" })
  } else if colour != none {
    pill(rgb(colour), stroke: 0.3pt + hairline, text(fill: rgb(one.ink), if one.form == "dot" { sign } else { name }))
  } else if one.form == "chip" { pill(luma(236), shown) } else { shown }
  if one.times > 1 { "×" + str(one.times) }
}

#let paragraph(one) = {
  if one.style == "contents" and one.runs != () {
    return linked(one.runs.first().link, place => {
      let words = one.runs.map(part => part.text).join()
      let entry = if place == none { words } else {
        link(place, words + box(width: 1fr, inset: (x: 0.4em), repeat(gap: 0.3em, text(fill: hairline, "."))) + str(place.page()))
      }
      block(inset: (left: one.depth * 1.2em), spacing: 0.6em, entry)
    })
  }
  let words = (one.runs.map(run).join(), ..one.items.map(item)).filter(part => part != none).join(" ")
  if words == none { return }
  set par(leading: 0.7em) if one.items != ()
  let body = (
    aim: body => block(width: 100%, align(center, text(1.25em, style: "italic", body))),
    lead: emph,
    rule: body => grid(columns: (1.2em, 1fr), h(0.3em) + "•", body),
    note: text.with(0.9em, fill: faint),
    typed: text.with(0.8em, font: "DejaVu Sans Mono"),
    turn: strong,
    effect: body => pad(left: 0.9em, text(fill: faint, body)),
    claim: body => text(fill: accent, "✓ " + body),
    refusal: text.with(fill: rgb("#a3231c")),
    closing: text.with(fill: accent, weight: "bold"),
  ).at(one.style, default: body => body)(words)
  let tint = if one.fresh { (fill: fresh-tint, outset: 0.25em) } else { (:) }
  block(inset: (left: calc.min(one.depth, 6) * 1.2em), sticky: one.style in ("lead", "turn"), ..tint, body)
}

#let title(one) = {
  let words = if one.number > 0 { pill(accent, text(0.85em, fill: white, str(one.number))) + " " } + one.text
  let head = heading(
    level: calc.max(1, one.level - 1), bookmarked: one.level == 2,
    anchor(one.anchor) + words + if one.mark != "" { " " + badge(one.mark) },
  )
  if one.level == 1 { block(width: 100%, below: 1.3em, align(center, anchor(one.anchor) + text(2.6em, weight: "bold", one.text))) } else { head }
}

#let rows(one, set-all) = {
  let count = calc.max(one.headings.len(), ..one.rows.map(row => row.cells.len()), 1)
  let is-fresh(y) = one.rows.at(y - int(one.headings != ()), default: (fresh: false)).fresh and (y > 0 or one.headings == ())
  set text(0.92em) if one.headings != ()
  set text(0.9em, hyphenate: true) if count > 6
  table(
    columns: if one.headings == () { (26%, 1fr) } else { count * (auto,) },
    inset: (left: 0em, right: 0.8em, y: 0.42em), stroke: (x, y) => (bottom: 0.4pt + hairline),
    fill: (x, y) => if is-fresh(y) { fresh-tint },
    align: (x, y) => if count > 6 { horizon } else { top },
    ..if one.headings != () { (table.header(..one.headings.map(words => text(fill: faint, words))),) },
    ..one.rows.map(row => range(count).map(at => {
      let cell = set-all(row.cells.at(at, default: ()))
      if at == 0 { strong(anchor(row.anchor) + cell) } else { [#cell] }
    })).flatten(),
  )
}

// What is short stays on one page.
#let together(body, most) = layout(room => block(
  width: 100%, breakable: measure(body, width: room.width).height > most, body,
))

// In the largest type that fits, in one column or two. Only what fits in none takes more pages.
#let one-page(body) = page(context {
  let (width, height) = (paper-width - 2 * margin, paper-height - 2 * margin)
  let (gutter, tries) = (7mm, ((12, 1), (11, 1), (11, 2), (10.25, 2), (9.5, 2), (8.5, 2), (7.5, 2), (6.5, 2)))
  let (size, count) = tries.find(((size, count)) => (size, count) == tries.last() or {
    let needed = measure(text(size * 1pt, body), width: (width + gutter) / count - gutter).height
    needed <= count * height - (count - 1) * 45mm // A column may end early.
  })
  text(size * 1pt, columns(count, gutter: gutter, body))
})

// `tallest` is the most that a board may take.
#let set-all(blocks, tallest: 120mm, icon: 2.8em) = {
  let inner = set-all.with(tallest: tallest, icon: icon)
  let is-panel(one) = one.is == "Box" and one.purpose == "panel"
  let boxed(one) = {
    let (purpose, blocks) = (one.purpose, one.blocks)
    let tinted(fill, body) = block(width: 100%, fill: fill, radius: 0.4em, inset: 0.6em, spacing: 0.8em, body)
    let body = if purpose == "aid" {
      return one-page(set-all(blocks, tallest: 60mm))
    } else if purpose == "scenes" {
      grid(columns: blocks.len() * (1fr,), gutter: 1em, ..blocks.map(part => set-all((part,), tallest: 50mm)))
    } else if purpose == "story" {
      set text(0.9em)
      set block(spacing: 0.45em)
      // Two columns that ran on to the next page would be read in the wrong order.
      for some in blocks.chunks(80) {
        let parts = some.chunks(calc.max(3, calc.ceil(some.len() / 2)))
        let both = grid(columns: parts.len() * (1fr,), gutter: 1em, ..parts.map(inner))
        if some.len() > 12 { together(both, 230mm) } else { both }
      }
    } else if purpose == "panel" {
      set text(0.8em)
      set block(spacing: 0.5em)
      show heading: set block(above: 0em, below: 0.5em)
      block(width: 100%, stroke: 0.4pt + hairline, radius: 0.4em, inset: 0.45em, inner(blocks, icon: 1.5em))
    } else if purpose == "example" {
      set text(0.9em)
      v(0.4em)
      together(line(length: 100%, stroke: 0.4pt + hairline) + inner(blocks), 170mm)
    } else if purpose == "entry" {
      block(above: 1.1em, together(inner(blocks), 45mm))
    } else if purpose == "aside" {
      tinted(rgb("#f7f3e8"), text(0.92em, inner(blocks)))
    } else if purpose == "differences" {
      tinted(fresh-tint.lighten(50%), inner(blocks))
    } else { inner(blocks) }
    if one.fresh { block(stroke: (left: 2pt + fresh-ink), outset: (left: 0.6em), above: 1.1em, body) } else { body }
  }
  let (panels, icons) = ((), none)
  for one in (..blocks, (is: "End")) {
    if icons != none { // They stand beside the paragraph that follows.
      let beside = if one.is == "Paragraph" { paragraph(one) }
      block(breakable: false, grid(columns: 2, gutter: 0.5em, align: horizon, icons, [#beside]))
      icons = none
      if beside != none { continue }
    }
    if is-panel(one) { panels.push(boxed(one)); continue }
    if panels != () { grid(columns: calc.min(2, panels.len()) * (1fr,), gutter: 0.3em, ..panels); panels = () }
    if one.is == "Heading" { title(one) }
    if one.is == "Paragraph" { paragraph(one) }
    if one.is == "Table" { rows(one, inner) }
    if one.is == "Box" { boxed(one) }
    if one.is == "Icons" { icons = one.pictures.map(file => box(image(file, height: icon))).join(" ") }
    if one.is == "Figure" {
      layout(room => {
        let (width, height) = one.frame
        align(center, image(one.shapes, alt: one.label, width: calc.min(room.width, tallest * width / height, width * 0.3mm)))
      })
    }
  }
}

#let book-style(body) = {
  set block(spacing: 0.75em)
  set par(leading: 0.55em)
  show heading.where(level: 1): one => block(
    width: 100%, above: 1.3em, below: 0.7em, sticky: true, inset: (bottom: 0.3em), stroke: (bottom: 1.2pt + accent),
    text(fill: accent, one.body),
  )
  show heading.where(level: 2): set text(1em / 1.2)
  body
}
