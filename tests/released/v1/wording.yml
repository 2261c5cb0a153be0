# Read each text, edit it if you like, and set `approved: true` on those that the bot may say.
# Keep every {placeholder}. Drafting again only adds entries.
version: 1
wordings:
  - table: elements
    states: [name, symbol]
    focus: symbol
    answer: last
    options:
      - text: The chemical symbol of {name} is {symbol}.
        sample: The chemical symbol of Hydrogen is H.
        drafted_by: plain
        approved: true
