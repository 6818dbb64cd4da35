// The rule book. Its data comes from paper/book.py.
#import "common.typ": *
#import "blocks.typ": book-style, set-all

#set document(title: data.title, date: none)
#show: house-style
#show: book-style
#set page(width: paper-width, height: paper-height, margin: margin, footer: context align(
  center, text(9pt, fill: faint, str(here().page())),
))
#set-all(data.blocks)
