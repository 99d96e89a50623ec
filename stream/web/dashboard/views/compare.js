import { fetchJson } from "../api.js";
import * as ui from "../components.js";
import { h } from "../dom.js";
import * as entryUi from "../entry-components.js";
import { formatCount, formatFrame } from "../format.js";
import { getLanguages } from "../server.js";

const LEAD =
  "Near synonyms seldom share their grammar. See how each divides its uses among the frames.";

function renderEntryCell(entry) {
  if (!entry) return h("td.empty", "not seen");
  const fillers = Object.values(entry.fillers).at(-1);
  const detail = entry.reason
    ? `not accepted: ${entry.reason}`
    : fillers && entryUi.renderFillers(fillers.slice(0, 5), entry.lang);
  const counts = h("p.small", formatCount(entry.count, "use"), detail && [" · ", detail]);
  const content = [entryUi.renderEntryLink(entry), entryUi.renderShareBar(entry), counts];
  return h(entry.reason ? "td.empty" : "td", content);
}

async function renderComparison(params) {
  const { a, b, frames } = await fetchJson("v1/compare", params);
  if (!frames.length) return ui.renderNotice("Neither word has an established frame yet.");
  const [left, right] = [a, b].map((word) =>
    h("th", { scope: "col" }, entryUi.renderLemmaLink(word), " ", entryUi.renderCategory(word)),
  );
  const rows = frames.map(({ frame, a, b }) => {
    const name = [formatFrame(frame), h("br"), entryUi.renderNotation(frame)];
    return h("tr", renderEntryCell(a), h("th", { scope: "row" }, name), renderEntryCell(b));
  });
  return h("table.comparison", h("thead", h("tr", left, h("td"), right)), h("tbody", rows));
}

export default async function renderCompareView({ params: { a, b, lang = getLanguages()[0] } }) {
  const first = ui.renderField("One word", "a", { required: true });
  const second = ui.renderField("Another", "b", { required: true });
  return [
    ui.renderHeading("Compare two words", LEAD),
    h("div.controls", ui.renderForm("Compare", first, second), ui.renderLanguageChoices(lang)),
    a && b && (await renderComparison({ lang, a, b }).catch(ui.renderClientError)),
  ];
}
