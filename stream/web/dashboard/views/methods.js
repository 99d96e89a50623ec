import { fetchJson, postBody } from "../api.js";
import { renderBar } from "../charts.js";
import * as ui from "../components.js";
import { h, setChildren } from "../dom.js";
import * as entryUi from "../entry-components.js";
import { formatMethod, formatNumber, formatRatio } from "../format.js";
import { server } from "../server.js";

const LEAD =
  "The default method and four published ones read the same stream, each with counts of its own.";
const DESCRIPTIONS = {
  default: "A dependency parse, with arguments told from adjuncts",
  brent: "Untagged text, a table of cues and the binomial test",
  manning: "Tags and a finite-state parser, with an error bound for each frame",
  "carroll-rooth": "A head-lexicalised grammar, trained by inside-outside",
  "de-lima": "German correlative constructions, ranked by log-likelihood",
};
const ALL_METHODS = { method: "" };

function renderResult(entry) {
  if (!entry) return h("span.empty", "–");
  const counts = formatRatio(entry.count, entry.total);
  if (!entry.reason) return h("b.accepted", `✓ ${counts}`);
  return h("span.empty", { title: entry.reason }, `(${counts})`);
}

async function renderComparison({ lemma, lang }) {
  const query = { lemma, lang, ...ALL_METHODS };
  const { methods, frames } = await fetchJson("v1/methods/compare", query);
  if (!frames.length) return ui.renderNotice("No method has seen this word with a frame.");
  const rows = frames.map((row) => {
    const { method } = Object.values(row.methods).find(({ reason }) => !reason) ?? {};
    const name = method ? entryUi.renderEntryLink(row, { method }) : entryUi.renderPattern(row);
    const cells = methods.map((method) => renderResult(row.methods[method]));
    return [[name, " ", entryUi.renderCategory(row)], entryUi.renderNotation(row.frame), ...cells];
  });
  const titles = ["Entry", "Frame", ...methods.map((method) => `#${formatMethod(method)}`)];
  return [ui.renderTable(titles, rows), h("p.small", "A count in brackets is only a candidate.")];
}

async function renderScores(file) {
  const { scores } = await postBody("v1/methods/evaluate", ALL_METHODS, file);
  if (!scores.length) return ui.renderNotice("No method has an entry for any word in this table.");
  const rows = scores.map(({ board, method, precision, recall, f, claimed, required }) => [
    board,
    formatMethod(method),
    ...[claimed, required].map(formatNumber),
    ...[precision, recall].map((score) => score.toFixed(1)),
    h("span.share", renderBar(f / 100), h("span.value", f.toFixed(1))),
  ]);
  const titles = ["Board", "Method", "#Claimed", "#Required", "#Precision", "#Recall", "F"];
  return ui.renderTable(titles, rows);
}

function renderEvaluation() {
  const output = h("div", { "aria-live": "polite" });
  const input = h("input", { type: "file", onchange: scoreFile });
  async function scoreFile() {
    const [file] = input.files;
    setChildren(output, file && h("p.small", "Scoring…"));
    if (!file) return;
    setChildren(output, await renderScores(file).catch((error) => ui.renderNotice(error.message)));
  }
  const label =
    "A CSV or TSV file with the columns lemma and frame, and if you like lang and pos. It is not stored.";
  return [h("div.controls", h("label.field", label, input)), output];
}

function renderMethodStats() {
  const rows = Object.entries(DESCRIPTIONS).map(([method, description]) => {
    const stats = server.status?.methods[method];
    const counts = stats
      ? [stats.words, stats.entries].map(formatNumber)
      : [h("span.empty", "not in use"), ""];
    return [h("b", formatMethod(method)), description, ...counts];
  });
  return [
    ui.renderTable(["Method", "Evidence", "#Words read", "#Entries"], rows),
    h("p.small", "To use another: ", h("code", "framelex feed --method brent news.jsonl")),
  ];
}

export default async function renderMethodsView({ params }) {
  const field = ui.renderField("Word", "lemma", { required: true });
  const form = ui.renderForm("Compare", field, h("input", { type: "hidden", name: "lang" }));
  const comparison = params.lemma && (await renderComparison(params).catch(ui.renderClientError));
  return [
    ui.renderHeading("Methods", LEAD),
    ui.renderSection("For one word", form, comparison),
    ui.renderSection("Against your dictionary", renderEvaluation()),
    ui.renderSection("In this store", renderMethodStats()),
  ];
}
