// The catalogue of fixed sentences.

import { call, save } from "./api.js";
import { fill, h, refill } from "./dom.js";
import { badge, button, complaint, empty, field, heading, pending, phraseInput, searchBox } from "./widgets.js";

/** What was typed and not saved, by key. It outlives a redraw. */
const unsaved = new Map();

/** With `only`, just those keys and no controls. */
export function catalogue(only) {
  return pending("Reading the sentences…", async () => {
    const { sentences } = await call("sentences");
    if (only) return group("Fixed sentences", sentences.filter(({ key }) => only.includes(key)));
    const list = h(".stack");
    const show = (search) => {
      const found = sentences.filter(({ key, text }) => `${key} ${text}`.toLowerCase().includes(search.toLowerCase()));
      fill(list, found.length
        ? [group("Asking back and declining", found.filter((one) => one.declines)), group("Counts, lists and the rest", found.filter((one) => !one.declines))]
        : empty("search", "No sentence matches", "Try another word."));
    };
    show("");
    return h(".stack", heading("Fixed sentences", "No model writes these. Each is the same for every table.", searchBox("Search the sentences", show)), list);
  });
}

const group = (title, sentences) => sentences.length > 0 && h("section", h("h2", title), h(".card.flush.sentences", sentences.map(entry)));

function entry(one) {
  const name = one.key[0].toUpperCase() + one.key.slice(1).replaceAll("_", " ");
  const text = phraseInput(unsaved.get(one.key) ?? one.text, () => reword(text.value), { oninput: () => (problem.show(), showActions()) });
  const [problem, actions] = [complaint(text), h(".row")];

  async function reword(wording) {
    try {
      await save("reword", { key: one.key, text: wording });
      text.value = one.text = wording;
      problem.show();
      showActions();
      text.focus();
    } catch (error) {
      problem.show(error.message);
    }
  }

  function showActions() {
    const isChanged = text.value !== one.text;
    if (isChanged) unsaved.set(one.key, text.value);
    else unsaved.delete(one.key);
    element.classList.toggle("is-changed", isChanged);
    const cancel = () => ((text.value = one.text), problem.show(), showActions(), text.focus());
    const usable = one.placeholders.length > 0 && h("span.hint", "You can use ", one.placeholders.map((mark) => [h("code", mark), " "]));
    refill(actions, isChanged
      ? [button("primary.small", "Save", () => reword(text.value)), button("quiet.small", "Cancel", cancel), usable]
      : one.text !== one.default && [badge("good", "Reworded"), button("quiet.small", "Reset", () => reword(one.default), { title: one.default })]);
  }

  const element = h(".sentence", field(name, text), problem, actions);
  showActions();
  return element;
}
