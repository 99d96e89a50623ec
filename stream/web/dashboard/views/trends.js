import { fetchJson } from "../api.js";
import { renderBar } from "../charts.js";
import * as ui from "../components.js";
import { h } from "../dom.js";
import { renderEntryLink } from "../entry-components.js";
import { POS_NAMES, formatCount, formatDateRange, formatNumber, formatPValue } from "../format.js";
import { getLanguages } from "../server.js";

const LEAD =
  "Frames whose use has changed between two periods, in enough documents that no single story explains it.";
const TITLES = { new: "New", rising: "Rising", falling: "Falling" };
const RATE_TITLE = "Per million words, earlier and later";
const COLUMNS = ["Entry", RATE_TITLE, "#Change", "#Documents", "#Chance"];
const MAX_VISIBLE_ROWS = 15;

function renderTrendRow(trend) {
  const { earlier, later, ratio, kind } = trend;
  const maxRate = Math.max(earlier.per_million, later.per_million);
  const bars = Object.entries({ earlier, later }).map(([period, { per_million: rate }]) => {
    const value = h("span.value", formatNumber(rate));
    return h("span.share", { "data-status": period }, renderBar(rate / maxRate), value);
  });
  const name = [renderEntryLink(trend), " ", h("span.kind", POS_NAMES[trend.pos])];
  const factor = ratio > 1 ? `× ${formatNumber(ratio)}` : `÷ ${formatNumber(1 / ratio)}`;
  const documents = `${formatNumber(earlier.documents)} → ${formatNumber(later.documents)}`;
  const pValue = h("span.small", formatPValue(trend.p_value));
  return [name, bars, kind === "new" ? "new" : factor, documents, pValue];
}

function renderGroup(kind, trends) {
  const renderRows = (items) => ui.renderTable(COLUMNS, items.map(renderTrendRow));
  const title = ui.renderTitle(TITLES[kind], formatCount(trends.length, "frame"));
  return h("section.trends", title, ui.renderTruncated(trends, MAX_VISIBLE_ROWS, renderRows));
}

async function renderReport(params) {
  const report = await fetchJson("v1/trends", { ...params, limit: 1000 });
  const { earlier, later, tested, items, total } = report;
  if (!earlier.words || !later.words) {
    const hint = "Documents count by their date of publication.";
    return ui.renderNotice("Trends need dated text in both periods.", hint);
  }
  const [before, after] = [earlier, later].map(({ first, last, words }) => [
    h("b", formatDateRange(first, last)),
    ` (${formatCount(words, "word")})`,
  ]);
  const counts = `: ${formatNumber(total)} of ${formatCount(tested, "frame")} tested have changed.`;
  const note = total > items.length && ` These are the clearest ${formatNumber(items.length)}.`;
  const groups = Object.groupBy(items, ({ kind }) => kind);
  return [
    h("p.summary", after, " against ", before, counts, note),
    total
      ? Object.keys(TITLES).map((kind) => groups[kind] && renderGroup(kind, groups[kind]))
      : ui.renderNotice("Nothing has changed by more than chance."),
  ];
}

export default async function renderTrendsView({ params }) {
  const { earlier, later, lang = getLanguages()[0] } = params;
  const first = ui.renderField("Earlier period", "earlier", { placeholder: "2019..2020-02" });
  const second = ui.renderField("Later period", "later", { placeholder: "2020-03" });
  return [
    ui.renderHeading("Trends", LEAD),
    h("div.controls", ui.renderForm("Compare", first, second), ui.renderLanguageChoices(lang)),
    await renderReport({ lang, earlier, later }).catch(ui.renderClientError),
  ];
}
