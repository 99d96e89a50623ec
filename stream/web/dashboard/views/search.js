import { fetchJson } from "../api.js";
import * as ui from "../components.js";
import { h, joinNodes } from "../dom.js";
import { renderCategory, renderEntryLink, renderLemmaLink } from "../entry-components.js";
import { formatCount } from "../format.js";
import { server } from "../server.js";

const LEAD = "Search by the start of a word, or by an inflected form. The commonest come first.";
const PAGE_SIZE = 30;
const MAX_FRAMES = 5;

function renderMatch(match) {
  const { entries } = match;
  const links = entries.slice(0, MAX_FRAMES).map((entry) => renderEntryLink(entry));
  if (entries.length > MAX_FRAMES) links.push(`${entries.length - MAX_FRAMES} more`);
  const frames = links.length ? joinNodes(links, " · ") : "Seen, but no frame is established yet.";
  const count = entries.length > 0 && h("span.kind", `, ${formatCount(entries[0].total, "use")}`);
  return h("li", renderLemmaLink(match), " ", renderCategory(match), count, h("p", frames));
}

function renderResults(page) {
  if (page.total) return h("ul.results", page.items.map(renderMatch));
  if (server.status?.entries === 0) return ui.renderEmptyLexicon();
  const hint = "Try fewer letters, or another language or word class.";
  return ui.renderNotice("No word matches.", hint);
}

export default async function renderSearchView({ params: { q, lang, pos, offset } }) {
  const page = await fetchJson("v1/search", { q, lang, pos, offset, limit: PAGE_SIZE });
  const field = ui.renderField("Word", "q", { type: "search", maxlength: 200 });
  return [
    ui.renderHeading("Words", LEAD),
    h("div.controls", ui.renderForm("Search", field), ui.renderFilters(lang)),
    renderResults(page),
    ui.renderPager(page, PAGE_SIZE),
  ];
}
