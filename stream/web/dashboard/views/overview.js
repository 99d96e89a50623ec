import { fetchJson } from "../api.js";
import { createTimeChart, renderBar } from "../charts.js";
import { renderEmptyLexicon, renderHeading, renderTitle } from "../components.js";
import { h, refreshChildren } from "../dom.js";
import { renderCategory } from "../entry-components.js";
import { formatCount, formatFrame, formatLanguage, formatNumber } from "../format.js";
import { buildFrameUrl } from "../router.js";
import { getLanguages, server, subscribeToStatus } from "../server.js";
import { renderChangeList } from "./changes.js";

const HISTORY_SECONDS = 600;

/** Words are counted in batches, so use a moving average that widens with the sample count. */
function computeThroughput(samples) {
  const windowSize = Math.max(3, Math.round(samples.length / 50));
  return samples.map(({ time, words }, i) => {
    const start = samples[Math.max(i - windowSize, 0)];
    return [time, Math.max(words - start.words, 0) / (time - start.time || 1)];
  });
}

function createCharts() {
  const speed = createTimeChart("Throughput", "words a second");
  const backlog = createTimeChart("Backlog", "messages waiting");
  const size = createTimeChart("Lexicon", "entries");
  let samples = [];
  async function updateCharts() {
    samples = [...samples, ...(await fetchJson("v1/activity", { since: samples.at(-1)?.time }))];
    samples = samples.filter(({ time }) => time >= samples.at(-1).time - HISTORY_SECONDS);
    speed.drawPoints(computeThroughput(samples));
    backlog.drawPoints(samples.map((sample) => [sample.time, sample.backlog]));
    size.drawPoints(samples.map((sample) => [sample.time, sample.entries]));
  }
  return [h("div.charts", size.element, speed.element, backlog.element), updateCharts];
}

function createFrameRanking() {
  const list = h("ol.ranking");
  let renderedVersion = null;
  async function updateRanking({ entries, words }) {
    if (renderedVersion === `${entries} ${words}`) return;
    const { items } = await fetchJson("v1/frames", { limit: 11 });
    renderedVersion = `${entries} ${words}`;
    const rows = items.map((item) => {
      const name = [formatFrame(item.frame), " ", renderCategory(item, "s")];
      const link = h("a.subtle", { href: buildFrameUrl(item) }, name);
      const count = h("span.value", formatNumber(item.lemmas));
      return h("li", link, count, renderBar(item.lemmas / items[0].lemmas));
    });
    refreshChildren(list, rows);
  }
  const title = renderTitle("Commonest frames", "words that take each");
  return [h("section", title, list), updateRanking];
}

function renderSummary({ words, documents, sentences, duplicates }) {
  if (!words) return "No text has been counted yet.";
  const languages = new Intl.ListFormat("en").format(getLanguages().map(formatLanguage).sort());
  const sizes = `${formatCount(sentences, "sentence")} from ${formatCount(documents, "document")}`;
  const repeats = duplicates > 0 ? `, leaving out ${formatCount(duplicates, "repeat")}` : "";
  const wordCount = h("b", formatCount(words, "word"));
  return ["Drawn from ", wordCount, ` of ${languages} news: ${sizes}${repeats}.`];
}

export default async function renderOverview({ params, signal }) {
  const heading = renderHeading("A living lexicon of frames", "");
  const emptyNotice = renderEmptyLexicon();
  const [charts, updateCharts] = createCharts();
  const [ranking, updateRanking] = createFrameRanking();
  const lists = h("div.two-columns", await renderChangeList(params, signal), ranking);
  async function updateView(status) {
    if (status) {
      refreshChildren(heading.lastChild, renderSummary(status));
      emptyNotice.hidden = status.entries > 0;
      lists.hidden = !emptyNotice.hidden;
    }
    await Promise.all([updateCharts(), updateRanking(status ?? {})]);
  }
  await updateView(server.status);
  subscribeToStatus(signal, updateView);
  return [heading, charts, emptyNotice, lists];
}
