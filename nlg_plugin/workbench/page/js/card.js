// One thing to approve: a column's label and phrase, the row's name, or a whole sentence.

import { call, save } from "./api.js";
import { debounced, fill, h, refill } from "./dom.js";
import { icon } from "./icons.js";
import { badge, button, complaint, field, input, phraseInput, sampleList } from "./widgets.js";

const STATES = {
  approved: ["good", "Approved"],
  own: ["good", "Your own"],
  naming: ["", "Names the row"],
  unsaid: ["", "In no sentence"],
  hidden: ["", "Hidden"],
};
const TRUST = { doubtful: ["bad", "May be false"], stiff: ["warn", "May sound stiff"], likely: ["accent", "Likely fine"] };
const WITHOUT_PHRASE = {
  naming: "It stands for the row in the other phrases, so it needs only a label.",
  unsaid: "No rule's sentence states it, so it needs only a label.",
  hidden: "The bot never says it, and no model sees it.",
};

/** What was typed and not saved, by table and line. It outlives a redraw. */
const unsaved = new Map();

export const hasUnsaved = (table) => [...unsaved.values()].some((edit) => edit.table === table);

export function card(table, line, onSaved) {
  const key = `${table} ${line.id}`;
  const edit = { table, label: line.label, text: line.text, ...unsaved.get(key) };
  const isChanged = () => edit.label !== line.label || edit.text !== line.text;
  const [samples, footer, offers, caution] = [h(".preview", { "aria-live": "polite" }), h(".row"), h(".offers"), h("p.caution")];
  const hasText = !(line.state in WITHOUT_PHRASE);
  const submit = () => footer.querySelector(".primary")?.click();
  const label = input({ value: edit.label, placeholder: line.kind === "row" ? "entry" : null, "data-key": `${key} label`, oninput: () => change({ label: label.value }), onkeydown: (event) => event.key === "Enter" && submit() });
  const text = phraseInput(edit.text, submit, { "data-key": `${key} text`, oninput: () => change({ text: text.value }) });
  const problem = complaint(hasText ? text : label);
  const parameters = () => ({ table, id: line.id, label: edit.label, text: edit.text });

  function showSamples(sampled) {
    problem.show(sampled.error);
    samples.classList.toggle("is-stale", Boolean(sampled.error));
    fill(caution, sampled.caution && `Check this: ${sampled.caution}.`);
    if (!sampled.error) fill(samples, h("span.label", "How it reads"), sampled.samples.length ? sampleList(sampled.samples) : h("p.hint", "No column names the row, so replies use its noun."));
  }

  const resample = debounced(async (isLatest) => {
    const sampled = await call("sample", parameters()).catch((error) => ({ error: error.message }));
    if (isLatest()) showSamples(sampled);
  }, 200);

  function change(changes) {
    Object.assign(edit, changes);
    if (label.value !== edit.label) label.value = edit.label;
    if (text.value !== edit.text) text.value = edit.text;
    showActions();
    resample();
  }

  async function commit(job, values) {
    try {
      await save(job, values);
      unsaved.delete(key);
      await onSaved();
    } catch (error) {
      problem.show(error.message);
    }
  }

  function showActions() {
    if (isChanged()) unsaved.set(key, edit);
    else unsaved.delete(key);
    element.classList.toggle("is-changed", isChanged());
    const action = (kind, content, run, name = content) => button(kind, content, run, { "data-key": `${key} ${name}` });
    const sign = (approved) => () => commit("save_line", { ...parameters(), approved });
    const hide = (hidden) => () => commit("hide", { table, column: line.column, hidden });
    const needsApproval = ["waiting", "approved"].includes(line.state);
    const pick = (offer) => h("button.offer", { type: "button", onclick: () => (text.focus(), change({ text: offer.text })) }, offer.text, offer.doubtful && badge("bad", "May be false"));
    const others = (line.offers ?? []).filter((offer) => offer.text.toLowerCase() !== edit.text.toLowerCase());
    fill(offers, hasText && others.length > 0 && [h("span.label", "Other drafts"), others.map(pick)]);
    refill(footer, isChanged()
      ? [
          action("primary", needsApproval ? "Save and approve" : "Save", sign(true), "main"),
          needsApproval && line.kind !== "row" && action("", "Save for review", sign(false)),
          action("quiet", "Cancel", () => change({ label: line.label, text: line.text })),
          hasText && edit.text !== line.text && h("p.hint.was", "Saved now: ", h("code", line.text || "nothing")),
        ]
      : [
          line.state === "waiting" && action("primary.outlined", [icon("check"), "Approve"], sign(true), "main"),
          line.state === "approved" && action("quiet", "Withdraw approval", sign(false), "main"),
          line.state === "hidden" && !line.isOwner && action("", "Show", hide(false), "hide"),
          line.state !== "hidden" && line.kind === "column" && action("quiet", [icon("hidden"), "Hide"], hide(true), "hide"),
          line.state === "approved" && line.needsRow && h("p.hint", "It is said once the name of these rows is approved too."),
        ]);
  }

  const { title, note, labelName, textName, help } = describe(line);
  const status = line.state === "waiting" ? badge(...(TRUST[line.trust] ?? ["", "To review"])) : badge(STATES[line.state][0], STATES[line.state][0] && icon("check"), STATES[line.state][1]);
  const element = h(`article.card.line.is-${line.state}.${hasText ? "" : "is-brief"}`, { "aria-label": title, "data-key": key, tabindex: -1 },
    h("header", h("h2", title), note && h("span.hint", note), status),
    h(".editing",
      line.state !== "hidden" && h(".fields", labelName && field(labelName, label), hasText && field(textName, text)),
      problem, caution, hasText ? [h("p.hint.help", help), offers] : h("p.hint", WITHOUT_PHRASE[line.state])),
    hasText && samples,
    h("footer", footer));
  showSamples(line);
  showActions();
  if (isChanged()) resample();
  return element;
}

function describe(line) {
  const code = (text) => h("code", text);
  if (line.kind === "row") {
    const title = line.wholeRows ? "What each detail row is called" : "What a row is called";
    return { title, labelName: "Noun", textName: "Name", help: ["A column in braces stands for its cell, as in ", code("order {id}"), "."] };
  }
  if (line.kind === "sentence") {
    const { response, states, plan, focus, answer, several } = line.shape;
    const note = [response && `keywords of ${response}`, focus && `answers with ${focus}${answer ? ` ${answer}` : ""}`, several && "as a list"].filter(Boolean).join(", ");
    return { title: (plan ?? states ?? [response]).join(" + "), note, textName: "Whole sentence", help: "Each column in braces stands for its cell." };
  }
  const help = line.text.includes("{}")
    ? [code("{it}"), " is the row, and ", code("{}"), " is the value."]
    : [code("{it}"), " is the row. The yes comes before the bar, and the no after it."];
  return { title: line.column, note: line.wholeRows && "of a detail row", labelName: "Label", textName: "Phrase", help };
}
