// What all printed pages share. Words come only from data.json, and a string is never markup.
#let data = json("data.json")
#let (ink, faint, hairline) = (rgb("#1d1c22"), rgb("#5d5b66"), rgb("#a9a7b0"))
#let in-mm(pair) = pair.map(side => side * 1mm)
#let (paper-width, paper-height) = in-mm(data.paper)

#let margin = 16mm

#let is-unbroken(word) = word.clusters().len() < 26
#let beginning(words, most) = if words.clusters().len() <= most { words } else { words.clusters().slice(0, most).join() + "…" }

#let house-style(body) = {
  set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), size: 11pt, fill: ink, lang: data.language)
  // A word that no line can hold may break anywhere.
  show regex("\S{26,}"): word => word.text.clusters().join(sym.zws)
  body
}

// Makes one line smaller until it is no wider than this.
#let squeezed(width, body) = context {
  let own = measure(body).width
  if own <= width { body } else { box(scale(width / own * 100%, reflow: true, box(width: own + 1pt, body))) }
}
