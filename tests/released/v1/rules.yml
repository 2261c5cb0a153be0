version: 1
tables:
  elements: {subject: name, columns: {symbol: {label: chemical symbol}}}
rules:
  - {response: utter_symbol, table: elements, where: {name: element}, focus: symbol, answer: last}
