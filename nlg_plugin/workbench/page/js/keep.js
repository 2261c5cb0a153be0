// Keep: the saved tests, and what is left to do before the bot is served.

import { call, project, save } from "./api.js";
import { count, h, sentence } from "./dom.js";
import { icon } from "./icons.js";
import { address, redraw } from "./routes.js";
import { badge, button, empty, heading, notice, pending, toast } from "./widgets.js";

const MOST_TABLES = 8;
const MOST_PROBLEMS = 3;

export function keepScreen() {
  if (!project.rules.length) {
    return empty("shield", "Nothing to keep yet", "Once the bot answers from a table, its right replies can be saved as tests here.", h("a.button.primary", { href: address("start") }, "Go to Start"));
  }
  return h(".keeping",
    h("section.stack", heading("Saved tests", ["Replies that must not change. They are kept in ", h("code", project.files.tests), "."], button("", "Run again", redraw, { "data-key": "run" })),
      pending("Running the tests…", async () => results((await call("run_tests")).tests))),
    h("aside.card", h("h2", "Put it to work"), pending("Checking the project…", async () => steps(await call("readiness")))));
}

function results(tests) {
  if (!tests.length) {
    return h(".card", empty("shield", "No tests yet", "When a reply is right, choose “Save as a test” under it.", h("a.button.primary", { href: address("try") }, "Try a question")));
  }
  const fails = (test) => test.said !== null && test.said !== test.reply;
  const passed = tests.filter((test) => test.said === test.reply).length;
  const items = tests.map((test, at) => ({ test, at })).sort((a, b) => fails(b.test) - fails(a.test));
  return h(".stack.tight",
    h("p.tally", { role: "status" }, `${passed} of ${count(tests.length, "test")} ${tests.length === 1 ? "passes" : "pass"}.`),
    items.map(({ test, at }) => result(test, at, fails(test))));
}

const isButton = (step) => step.user.startsWith("/");
const said = (step) => (isButton(step) ? `the ${buttonName(step)}` : `“${step.user}”`);

/** By what its payload picks, since a test does not keep its title. */
function buttonName({ user }) {
  const leaves = (value) => (value instanceof Object ? Object.values(value).flatMap(leaves) : [value]);
  try {
    return `button for ${leaves(JSON.parse(user.slice(user.indexOf("{")))).join(", ")}`;
  } catch {
    return "button";
  }
}

function result(test, at, fails) {
  const context = [...test.after.map((step) => `after ${said(step)}`), ...Object.entries({ ...test.entities, ...test.slots }).map(([name, value]) => `${name}: ${value}`)];
  const status = fails ? badge("bad", icon("close"), "Fails") : test.said === null ? badge("", "Needs the models") : badge("good", icon("check"), "Passes");
  const title = isButton(test) ? `The ${buttonName(test)}` : test.user;
  const edit = (job, more) => () => save(job, { at, ...more }).then(redraw);
  return h(`article.card.test.${fails ? "fails" : ""}`, { "aria-label": title },
    h("header", h("div", h("h2", title), context.length > 0 && h("p.hint", context.join(" · "))), status),
    fails ? h("dl", h("dt", "Should say"), h("dd.said", test.reply), h("dt", "Now says"), h("dd.said", test.said || "Nothing")) : h("p.said", test.reply),
    h(".row.actions", fails && test.said && button("small", "Accept the new reply", edit("expect", { reply: test.said })), button("quiet.small", "Remove", edit("remove_test"))));
}

function steps({ tables, problems, unheard, canWriteBot, hasBot, check, serve }) {
  const lacking = tables.filter((table) => table.lacking);
  const needed = tables.reduce((sum, table) => sum + table.needed, 0);
  const step = (isDone, title, ...content) => h(`li.${isDone ? "done" : ""}`, h("h3", title, isDone && h("span.unseen", " (done)")), content);
  const link = ({ table, lacking }) => h("li", h("a", { href: address("fix", { table }) }, table), ` has ${count(lacking, "sentence")} not covered`);
  const approval = lacking.length
    ? h("ul.lacking", lacking.slice(0, MOST_TABLES).map(link), lacking.length > MOST_TABLES && h("li", `and ${count(lacking.length - MOST_TABLES, "more table")}`))
    : h("p.hint", needed ? `All ${count(needed, "sentence")} that the rules need ${needed === 1 ? "is" : "are"} covered.` : "No sentence needs approval.");
  const write = () => save("write_bot").then(redraw);
  const bot = hasBot ? [h("p.hint", "It is beside the rules. Start it once the server runs."), command("rasa train && rasa shell")]
    : canWriteBot ? [h("p.hint", "Its domain, training data and settings go beside the rules. Nothing is overwritten."), button("primary", "Write the Rasa project", write)]
    : h("p.hint", "Point the ", h("code", "nlg:"), " endpoint of your own bot at the server.");
  return h(".stack.tight",
    problems.slice(0, MOST_PROBLEMS).map(({ text, isError }) => notice(isError ? "bad" : "warn", sentence(text))),
    problems.length > MOST_PROBLEMS && h("p.hint", "The check command lists ", count(problems.length - MOST_PROBLEMS, "more problem"), "."),
    unheard.slice(0, MOST_PROBLEMS).map((intent) => notice("warn", `Rasa cannot recognise ${intent} yet. `, h("a", { href: address("plan", { rule: project.rules.findIndex((rule) => rule.intent === intent) }) }, "Give it example messages"), ".")),
    h("ol.steps",
      step(!lacking.length, "Approve the wording", approval),
      project.isDemo ? step(false, "Bring your own table", h("p.hint", "The demo is not kept. ", h("a", { href: address("start") }, "Add a spreadsheet"), " to get a bot that you can serve."))
        : [step(hasBot, "Have a Rasa bot", bot), step(false, "Check it in CI", command(check)), step(false, "Serve it", command(serve))]));
}

function command(text) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast(icon("check"), "Copied"));
  return h(".command", h("code", text.split(/ (?=--)/).map((part) => [h("span", part), " "])), button("quiet.small", icon("copy"), copy, { "aria-label": `Copy the ${text.split(" ")[1]} command` }));
}
