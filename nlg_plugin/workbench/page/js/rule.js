// Edits one rule, and shows its sentence following.

import { call, project, save } from "./api.js";
import { debounced, fill, h, refill } from "./dom.js";
import { icon } from "./icons.js";
import { orderer } from "./order.js";
import { go, redraw } from "./routes.js";
import { templateChooser } from "./templates.js";
import { triggerFields } from "./trigger.js";
import { ruleName } from "./try.js";
import { button, complaint, field, heading, input, notice, sampleList, segments, select, sourceBadge, spinner } from "./widgets.js";

const POSITIONS = [["", "By the question"], ["first", "First"], ["last", "Last"]];
const MODES = [["free", "Planner's order"], ["fixed", "My order"], ["template", "POS template"]];

/** What was changed and not saved, by rule. It outlives a redraw. */
const unsaved = new Map();

export function ruleEditor(rule, at, profile, training, remove) {
  const columns = profile.columns.filter((column) => !column.hidden).map((column) => column.name);
  const [saved, key] = [JSON.stringify(rule.form), `${at} ${JSON.stringify(rule.form)}`];
  const form = structuredClone(unsaved.get(key) ?? rule.form);
  const [what, how, said, actions, problem] = [h(".stack.tight"), h(".stack.tight"), h(".said-by-rule", { "aria-live": "polite" }), h(".row"), complaint()];
  let [lastSaid, isSaving] = [[], false];

  const mode = () => (form.keywords.length ? "template" : form.plan.length ? "fixed" : "free");
  const isColumn = (keyword) => columns.includes(keyword.replace(/^\{(.*)\}$/, "$1"));
  const order = () => (form.plan.length ? form.plan : mode() === "template" ? keywordColumns() : form.focus ? [...new Set([...lastSaid, ...Object.keys(form.where), ...form.say, form.focus])] : []);
  const keywordColumns = () => [...new Set([...form.keywords.filter(isColumn).map((keyword) => keyword.replace(/[{}]/g, "")), ...form.say, form.focus].filter(Boolean))];
  const words = () => form.keywords.filter((keyword) => !isColumn(keyword));

  /** Sets the columns to state, in the keys that the mode keeps them in. */
  function state(chosen, inMode = mode(), ownWords = words()) {
    const all = [...new Set([...chosen, form.focus].filter(Boolean))];
    const implied = (column) => column === form.focus || column in form.where || (lastSaid.includes(column) && !form.say.includes(column) && inMode === mode());
    form.say = inMode === "free" ? all.filter((column) => !implied(column)) : [];
    form.plan = inMode === "fixed" ? all : [];
    form.keywords = inMode === "template" ? [...ownWords, ...all.map((column) => `{${column}}`)] : [];
    if (inMode !== "template") form.pos = [];
    if (inMode === "fixed") form.answer = null;
    lastSaid = lastSaid.filter((column) => all.includes(column));
  }

  function setFocus(focus) {
    const others = order().filter((column) => column !== form.focus || column in form.where);
    form.focus = focus || null;
    state(others);
  }

  function setAnswer(answer) {
    const others = form.plan.filter((column) => column !== form.focus);
    if (mode() === "fixed" && answer) state(answer === "first" ? [form.focus, ...others] : others);
    else if (mode() === "fixed") state(form.plan, "free");
    else form.answer = answer || null;
  }

  const position = () => (mode() !== "fixed" ? form.answer ?? "" : form.plan[0] === form.focus ? "first" : form.plan.at(-1) === form.focus ? "last" : null);
  const changing = (change) => (...values) => (change(...values), show(), changed());
  const adder = (label, taken, add) => select([["", label], ...columns.filter((column) => !taken.includes(column)).map((column) => [column, column])], "", changing(add), { "aria-label": label, "data-key": label });

  function show() {
    const focuses = [...new Set([...columns, form.focus].filter(Boolean))].map((column) => [column, column]);
    const hole = ([column, entity]) => h(".hole", h("span", h("code", column), " is the entity"),
      input({ value: entity, "aria-label": `Entity for ${column}`, oninput: (event) => ((form.where[column] = event.target.value), changed()) }),
      button("quiet.small", icon("close"), changing(() => (delete form.where[column], (lastSaid = []))), { "aria-label": `Remove the condition on ${column}` }));
    refill(what,
      h(".pair",
        field("Focus", select([["", "Read from the question"], ...focuses], form.focus ?? "", changing(setFocus), { "data-key": "focus" }), "The column that is the answer"),
        form.focus && h(".field", h("span.label", "The answer comes"), segments("The answer comes", POSITIONS, position(), changing(setAnswer)))),
      h(".field", h("span.label", "Find the row where"), Object.entries(form.where).map(hole),
        rule.otherConditions.length > 0 && h("p.hint", `The file also has conditions on ${rule.otherConditions.join(", ")}, which are kept.`),
        h(".row", adder("Add a condition…", [...Object.keys(form.where), ...rule.otherConditions], (column) => (form.where[column] = column)),
          !Object.keys(form.where).length && h("span.hint", "With none, the values are read from the question."))));
    showOrder();
  }

  function showOrder() {
    if (!order().length) return fill(how, h("p.hint", "Pick a focus, and the sentence's columns can be put in order."));
    const mayRemove = (column) => column !== form.focus && (mode() !== "free" || form.say.includes(column));
    const onMove = mode() !== "template" && changing((moved) => state(moved, "fixed"));
    const onRemove = changing((column) => state(order().filter((other) => other !== column)));
    refill(how,
      segments("Order", MODES, mode(), changing((chosen) => state(order(), chosen))),
      h(".row", orderer(order(), { focus: form.focus, mayRemove, onMove, onRemove }), adder("Add a column…", order(), (column) => state([...order(), column]))),
      mode() === "template"
        ? templateChooser(words(), form.pos, (ownWords, pos) => (state(order(), "template", ownWords), (form.pos = pos), changed()))
        : h("p.hint", "Drag a column to fix the order, or focus it and press the arrow keys."));
  }

  const preview = debounced(async (isLatest) => {
    if (isSaving) return;
    const answer = await call("preview", { at, form: at === null && !form.intent.length ? { ...form, intent: ["new"] } : form }).catch((error) => ({ error }));
    if (!isLatest()) return;
    said.ariaBusy = null;
    said.classList.toggle("is-stale", Boolean(answer.error));
    problem.show(answer.error?.message);
    if (answer.error) return said.querySelector(".thinking")?.remove();
    const [first] = answer.samples;
    const isRefused = first && mode() === "template" && first.source !== "keywords" && first.source !== "approved";
    const readings = answer.readings.map((reading) => `“${reading}”`).join(" or ");
    const why = !project.useModels ? "Templates need the models, which are off."
      : readings ? `These keywords could mean ${readings} Save the rule, and approve the one that you mean under Fix.`
      : `No sentence of this shape passed the checks${answer.refusal ? `: ${answer.refusal.replace(/ \([\d.]+\)$/, "")}` : ""}. Try other keywords or another shape.`;
    fill(said,
      h(".row.spread", h("span.label", "The bot would say"), first && sourceBadge(first.source)),
      first ? sampleList(answer.samples) : h("p.hint", "No row has all of these columns."),
      isRefused && notice("warn", `This is the fallback. ${why}`),
      rule.prefersText && notice("warn", "The rule has prefer_text, so its own text is served in place of this."));
    if (first && form.focus && mode() === "free" && String(first.plan) !== String(lastSaid)) {
      lastSaid = first.plan;
      showOrder();
    }
  }, 150);

  function changed() {
    const isChanged = JSON.stringify(form) !== saved;
    if (isChanged) unsaved.set(key, form);
    else unsaved.delete(key);
    element.classList.toggle("is-changed", isChanged);
    const discard = () => (unsaved.delete(key), redraw());
    refill(actions, isChanged ? button("quiet", "Discard", discard) : remove, button("primary", "Save the rule", commit, { disabled: !isChanged, "data-key": "save" }));
    said.ariaBusy = "true";
    preview();
  }

  async function commit() {
    try {
      isSaving = true;
      await save("save_rule", { at, form });
      unsaved.delete(key);
      const { rules } = await call("overview");
      go("plan", { rule: at ?? rules.findLastIndex((one) => one.response === form.response && one.intent === (form.intent[0] ?? null)) });
    } catch (error) {
      isSaving = false;
      said.ariaBusy = null;
      problem.show(error.message);
    }
  }

  fill(said, h("p.thinking", spinner(), "Wording the sentence…"));
  const element = h(".stack",
    heading(at === null ? "New rule" : ruleName(rule), "What the bot states for an intent, and in which order.", actions),
    h(".card.outcome", said, problem),
    h("section.card.stack.tight", h("h2", "What it says"), what),
    h("section.card.stack.tight", h("h2", "In which order"), how),
    h("section.card.stack.tight", h("h2", "When it applies"), triggerFields(form, at === null, training, changed)));
  if (at === null) element.children[1].after(element.lastChild);
  show();
  changed();
  return element;
}
