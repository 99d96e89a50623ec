// A lemma with its frames, laid out like a dictionary entry.

import { fetchJson, ignoreApiError } from "../api.js";
import * as ui from "../components.js";
import { h, joinNodes, setChildren, throttleCalls } from "../dom.js";
import * as entryUi from "../entry-components.js";
import { POS_NAMES, formatCount, formatLanguage, formatMethod, formatNumber } from "../format.js";
import { buildUrl } from "../router.js";
import { subscribeToChanges } from "../server.js";
import { renderSense } from "./sense.js";

const MAX_VISIBLE_CANDIDATES = 6;
const REFRESH_DELAY_MS = 1500;

function renderCandidateTable(entries) {
  const rows = entries.map((entry) => {
    const name = [entryUi.renderPattern(entry), " ", entryUi.renderNotation(entry.frame)];
    const example = entryUi.renderExamples(entry.examples.slice(0, 1), entry.lang);
    return [[name, h("ul.examples", example)], formatNumber(entry.count), entry.reason];
  });
  return ui.renderTable(["Frame", "#Uses", "Why not"], rows);
}

function renderCandidates(entries) {
  const count = formatCount(entries.length, "candidate");
  const tables = ui.renderTruncated(entries, MAX_VISIBLE_CANDIDATES, renderCandidateTable);
  return h("section.candidates", ui.renderTitle("Seen, but not accepted", count, "h3"), tables);
}

/** Render a table of contents, in which each entry scrolls to its element in `senses`. */
function renderFrameIndex(entries, senses) {
  const rows = entries.map((entry, index) => {
    function focusSense() {
      senses[index].scrollIntoView();
      senses[index].focus({ preventScroll: true });
    }
    const button = h("button.plain", { onclick: focusSense }, entryUi.renderPattern(entry));
    return h("li", button, entryUi.renderShareBar(entry));
  });
  return h("ol.frame-index", { "aria-label": "Frames at a glance" }, rows);
}

function renderWordClass(entries, target) {
  const { pos, total } = entries[0];
  const { established = [], candidate = [] } = Object.groupBy(entries, ({ status }) => status);
  const senses = established.map(renderSense);
  const index = established.findIndex(({ frame }) => target === `${pos} ${frame}`);
  if (index > 0) senses[index].classList.add("scroll-target");
  const counts = `${formatCount(established.length, "frame")} in ${formatCount(total, "use")}`;
  return h(
    "section.word-class",
    ui.renderTitle(h("i", POS_NAMES[pos]), counts),
    senses.length > 3 && renderFrameIndex(established, senses),
    senses.length ? h("ol.senses", senses) : h("p.empty", "No frame is established yet."),
    candidate.length > 0 && renderCandidates(candidate),
  );
}

function renderLemma({ lang, lemma, method, entries }, params) {
  const isEstablished = (group) => group.some(({ status }) => status === "established");
  const groups = Object.values(Object.groupBy(entries, ({ pos }) => pos));
  groups.sort((a, b) => isEstablished(b) - isEstablished(a) || b[0].total - a[0].total);
  const sections = groups.map((group, index) => {
    if (!index || isEstablished(group)) return renderWordClass(group, params.at);
    // A secondary word class with no established frame is usually a tagging error: collapse it.
    const summary = `Also read as ${POS_NAMES[group[0].pos]}, with no frame established`;
    return h("details", h("summary", summary), renderWordClass(group));
  });
  const methodNote = method !== "default" && `, by the method of ${formatMethod(method)}`;
  const title = [h("h1", { lang }, lemma), h("span.kind", formatLanguage(lang), methodNote)];
  const links = [
    ui.renderLink(buildUrl("/compare", { lang, a: lemma }), "Compare with another word"),
    ui.renderLink(buildUrl("/methods", { lang, lemma }), "By method"),
  ];
  return [h("header.headword", title, h("p.links", joinNodes(links, " · "))), sections];
}

function renderUnknownWord(word) {
  const url = buildUrl("/search", { q: word.slice(0, 3) });
  const link = ui.renderLink(url, "Look at words that start like it.");
  const notice = ui.renderNotice("This word has not been seen with any frame.", link);
  return [ui.renderHeading(word), notice];
}

export default async function renderEntryView({ args: [lang, word], params, signal }) {
  const page = h("article.entry");
  const onclick = () => loadLemma().catch(ignoreApiError);
  const button = h("button.update", { hidden: true, onclick }, "There are new counts. Show them");
  async function loadLemma() {
    try {
      const path = `v1/lexicon/${encodeURIComponent(lang)}/${encodeURIComponent(word)}`;
      const result = await fetchJson(path, { candidates: true, history: true });
      setChildren(page, renderLemma(result, params));
      return result.lemma;
    } catch (error) {
      if (error.status !== 404) throw error;
      setChildren(page, renderUnknownWord(word));
      return word;
    } finally {
      button.hidden = true;
    }
  }
  function refreshPage() {
    // Rendering again would discard the text selection, the focus and any expanded elements.
    const isInUse =
      page.contains(document.activeElement) ||
      page.querySelector("[open], [data-expanded]") ||
      !getSelection().isCollapsed;
    if (isInUse) button.hidden = false;
    else if (!signal.aborted) loadLemma().catch(ignoreApiError);
  }
  const { cursor } = await fetchJson("v1/changes", { limit: 1 });
  const filter = { lang, lemma: await loadLemma(), since: cursor };
  subscribeToChanges(signal, filter, throttleCalls(refreshPage, REFRESH_DELAY_MS));
  return [page, button];
}
