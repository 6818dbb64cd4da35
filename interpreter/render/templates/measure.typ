// Answers questions about how things would be set, and prints nothing.
#import "common.typ": *
#import "cards.typ": fit
#show: house-style

// No font has the last character of Unicode, so it gives the box that stands for a missing one.
#let extent(character) = measure(text(top-edge: "bounds", bottom-edge: "bounds", character))
#let is-lacking(character) = extent(character) == extent("\u{10FFFD}")

#context [#metadata(data.things.map((fit: fit, is-lacking: is-lacking).at(data.question))) <answer>]
