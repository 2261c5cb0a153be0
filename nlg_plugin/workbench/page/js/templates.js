// Picks a POS template by a sentence of its shape, or takes its tags.

import { h, newId } from "./dom.js";
import { field, input } from "./widgets.js";

const SHAPES = [
  ["", "Let the model choose"],
  ["NNP VBD NNP .", "Ann wrote Emma."],
  ["NNP VBD VBN IN NNP .", "Emma was written by Ann."],
  ["DT NN IN NNP VBZ NNP .", "The author of Emma is Ann."],
  ["NNP VBZ DT NN IN NNP .", "Ann is the author of Emma."],
  ["NNP VBD NNP IN NNP .", "Ann played Emma in London."],
  ["NNP VBZ CD .", "Emma costs 12."],
  ["NNP VBD VBN IN CD .", "Emma was published in 1815."],
];

/** `onChange` is given the words and the templates. */
export function templateChooser(words, templates, onChange) {
  const name = newId();
  const split = (text) => text.split(",").map((part) => part.trim()).filter(Boolean);
  const changed = () => {
    for (const radio of shapes.querySelectorAll("input")) radio.checked = radio.value === tags.value.trim();
    // A comma is a tag too, so templates are told apart by a bar.
    onChange(split(keywords.value), tags.value.split("|").map((part) => part.trim()).filter(Boolean));
  };
  const keywords = input({ value: words.join(", "), placeholder: "write", oninput: changed });
  const tags = input({ class: "tags", value: templates.join(" | "), placeholder: "NNP VBD NNP .", oninput: changed });
  const shape = ([value, example]) =>
    h("label", h("input", { type: "radio", name, value, checked: value === tags.value, onchange: () => ((tags.value = value), changed()) }), h("span", example), h("small", value || "from the commonest shapes"));
  const shapes = h(".shapes", { role: "radiogroup", "aria-label": "Shaped like" }, SHAPES.map(shape));
  return [
    h(".pair", field("Keywords", keywords, "The words around the columns, with commas between"), field("Tags", tags, "Penn Treebank tags, one for each word")),
    h(".field", h("span.label", "Shaped like"), shapes),
  ];
}
