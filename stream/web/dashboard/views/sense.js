// One established frame of a lemma, with its fillers, examples and statistics.

import { fetchJson, ignoreApiError } from "../api.js";
import { renderColumnChart } from "../charts.js";
import { h, setChildren } from "../dom.js";
import * as entryUi from "../entry-components.js";
import * as format from "../format.js";
import { formatCount, formatDateRange } from "../format.js";

const MAX_COLUMNS = 60;

/** Return the number of days (for 2024-03-05) or months (for 2024-03) since 1970. */
function getPeriodIndex({ period }) {
  const start = new Date(period);
  if (period.length > 7) return start / 864e5;
  return (start.getUTCFullYear() - 1970) * 12 + start.getUTCMonth();
}

const sumField = (periods, name) => periods.reduce((total, period) => total + period[name], 0);

/** Drop the earliest periods, up to 0.5% of all words, so that outliers do not stretch the axis. */
function trimOutliers(periods) {
  let remainingWords = sumField(periods, "words") / 200;
  return periods.slice(periods.findIndex(({ words }) => (remainingWords -= words) < 0));
}

function renderHistory(periods) {
  const ends = [periods[0], periods.at(-1)];
  const binSize = Math.ceil((getPeriodIndex(ends[1]) - getPeriodIndex(ends[0]) + 1) / MAX_COLUMNS);
  const bins = [...Map.groupBy(periods, (period) => Math.floor(getPeriodIndex(period) / binSize))];
  // A lower bound on the denominator, so that one use in a small bin does not dominate the chart.
  const minWords = sumField(periods, "words") / bins.length / 4;
  const columns = bins.map(([index, bin]) => {
    const [count, words] = [sumField(bin, "count"), sumField(bin, "words")];
    const dates = formatDateRange(bin[0].period, bin.at(-1).period);
    const title = `${dates}: ${formatCount(count, "use")} in ${formatCount(words, "word")}`;
    const value = count / Math.max(words, minWords);
    return { index, value, isDimmed: !count || words < minWords, title };
  });
  const chart = renderColumnChart("Uses for the amount of text, by date of publication", columns);
  const labels = ends.map(({ period }) => h("span", format.formatDate(period)));
  return h("figure.history", chart, h("figcaption.axis", labels));
}

function renderEvidence(entry) {
  const counts = `${format.formatNumber(entry.count)} of ${formatCount(entry.total, "use")}`;
  const [low, high] = entry.interval.map(format.formatPercent);
  const periods = trimOutliers(entry.history);
  const hasHistory = periods.length > 1 && periods.some(({ count }) => count);
  return h(
    "div.evidence",
    entryUi.renderShareBar(entry),
    h("p", `${counts}, in ${formatCount(entry.documents, "document")}`),
    h("p", `95% interval ${low}–${high} · ${format.formatPValue(entry.p_value)}`),
    hasHistory ? renderHistory(periods) : h("p", formatDateRange(entry.first, entry.last)),
  );
}

function renderExampleList({ lang, lemma, pos, frame, examples, count }) {
  const list = h("ul.examples", { tabindex: -1 }, entryUi.renderExamples(examples, lang));
  async function loadExamples({ target }) {
    const path = `v1/lexicon/${lang}/${encodeURIComponent(lemma)}/examples`;
    const { items } = await fetchJson(path, { pos, frame, limit: 20 });
    setChildren(list, entryUi.renderExamples(items, lang));
    list.dataset.expanded = "";
    list.focus({ preventScroll: true });
    target.remove();
  }
  const onclick = (event) => loadExamples(event).catch(ignoreApiError);
  const hasMore = count >= 5 && examples.length > 2;
  return [list, hasMore && h("button.plain.more", { onclick }, "More examples")];
}

export function renderSense(entry) {
  const fillers = Object.entries(entry.fillers).map(([slot, words]) => [
    h("dt", format.formatSlot(slot)),
    h("dd", entryUi.renderFillers(words, entry.lang)),
  ]);
  const title = h("h3", entryUi.renderPattern(entry), " ", entryUi.renderFrameLink(entry));
  const usage = [fillers.length > 0 && h("dl.fillers", fillers), renderExampleList(entry)];
  return h("li.sense", { tabindex: -1 }, title, h("div.usage", usage), renderEvidence(entry));
}
