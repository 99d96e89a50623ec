import { fetchJson } from "../api.js";
import { renderBar } from "../charts.js";
import * as ui from "../components.js";
import { h, refreshChildren } from "../dom.js";
import { formatCount, formatNumber, formatRelativeTime } from "../format.js";
import { server, subscribeToStatus } from "../server.js";

const LEAD = "Where the text comes from, and how each feed is doing.";
const PAGE_SIZE = 50;
const POLLS_PER_REFRESH = 3;

function renderFeedRow(feed) {
  const errors = [
    feed.last_error && `${feed.last_error} (${formatCount(feed.failures, "time")} in a row)`,
    feed.article_error && `Full text: ${feed.article_error}`,
  ].map((text) => text && h("p.error", text));
  const name = [h("b", feed.title || feed.address), feed.title && h("p.small", feed.address)];
  const pending = feed.waiting > 0 && h("p.small", `${formatNumber(feed.waiting)} waiting`);
  const times = [feed.last_success, feed.next_poll].map(formatRelativeTime);
  const counts = [formatNumber(feed.items), pending];
  return [ui.renderBadge(feed.state), [name, errors], counts, ...times];
}

function renderFeeds(page) {
  const hint = ["Add one with ", h("code", "framelex feeds add ADDRESS"), "."];
  if (!page.total) return ui.renderNotice("No feed is being polled.", hint);
  const titles = ["State", "Feed", "#Items", "#Last success", "#Next poll"];
  return [ui.renderTable(titles, page.items.map(renderFeedRow)), ui.renderPager(page, PAGE_SIZE)];
}

function renderRanking(counts, emptyMessage) {
  const rows = counts.map(([name, count]) => {
    const bar = renderBar(count / counts[0][1]);
    return h("li", h("span", name || "no source named"), h("span.value", formatNumber(count)), bar);
  });
  return rows.length ? h("ol.ranking", rows) : h("p.empty", emptyMessage);
}

async function renderContent(offset) {
  const [feeds, sources] = await Promise.all([
    fetchJson("v1/feeds", { offset, limit: PAGE_SIZE, method: "" }),
    fetchJson("v1/sources", { limit: 25, method: "" }),
  ]);
  const documentCounts = sources.items.map(({ source, documents }) => [source, documents]);
  const omittedCount = sources.total - sources.items.length;
  const left = ui.renderSection(
    "Documents by source",
    renderRanking(documentCounts, "No document has named its source."),
    omittedCount > 0 && h("p.small", `And ${formatCount(omittedCount, "smaller source")}.`),
  );
  const { skipped = {}, failed } = server.status ?? {};
  const skipCounts = Object.entries(skipped).sort((a, b) => b[1] - a[1]);
  const right = ui.renderSection(
    "Skipped, by reason",
    renderRanking(skipCounts, "Nothing has been skipped."),
    failed > 0 && h("p.error", `Set aside as unreadable: ${formatCount(failed, "message")}.`),
  );
  return [ui.renderSection("Feeds", renderFeeds(feeds)), h("div.two-columns", left, right)];
}

export default async function renderSourcesView({ params, signal }) {
  const container = h("div", await renderContent(params.offset));
  let pollCount = 0;
  subscribeToStatus(signal, async () => {
    if (++pollCount % POLLS_PER_REFRESH === 0 && getSelection().isCollapsed)
      refreshChildren(container, await renderContent(params.offset));
  });
  return [ui.renderHeading("Sources", LEAD), container];
}
