import { fetchJson } from "../api.js";
import * as ui from "../components.js";
import { h, joinNodes } from "../dom.js";
import * as entryUi from "../entry-components.js";
import { formatCount, formatFrame, formatNumber } from "../format.js";
import { buildEntryUrl, buildFrameUrl, buildUrl } from "../router.js";
import { server } from "../server.js";

const PAGE_SIZE = 40;

function renderFrameRow(item) {
  const { lang, pos, frame } = item;
  const lemmas = item.commonest.map((lemma) => {
    const href = buildEntryUrl({ lang, lemma }, { at: `${pos} ${frame}` });
    return h("a.subtle", { href, lang }, lemma);
  });
  const link = h("a.name", { href: buildFrameUrl(item) }, formatFrame(frame));
  const name = [link, " ", entryUi.renderNotation(frame)];
  const lemmaList = h("span.serif", joinNodes(lemmas, ", "));
  return [name, entryUi.renderCategory(item), formatNumber(item.lemmas), lemmaList];
}

async function renderFrameList({ lang, pos, offset }) {
  const page = await fetchJson("v1/frames", { lang, pos, offset, limit: PAGE_SIZE });
  if (!page.total && !server.status?.entries) return ui.renderEmptyLexicon();
  if (!page.total) return ui.renderNotice("There are no frames of this kind yet.");
  const titles = ["Frame", "Of", "#Words", "Commonest"];
  return [ui.renderTable(titles, page.items.map(renderFrameRow)), ui.renderPager(page, PAGE_SIZE)];
}

async function renderEntryList({ lang, pos, frame, exact, order, offset }) {
  const query = { lang, pos, frame, exact, order, offset, limit: PAGE_SIZE };
  const page = await fetchJson("v1/entries", query);
  const rows = page.items.map((entry) => [
    [entryUi.renderEntryLink(entry), " ", entryUi.renderCategory(entry)],
    entryUi.renderFrameLink(entry),
    formatNumber(entry.count),
    entryUi.renderShareBar(entry),
  ]);
  const tools = h(
    "div.tools",
    ui.renderChoices("Match", "exact", { "": "With any other slots", true: "This frame only" }),
    ui.renderChoices("Order", "order", { "": "By uses", share: "By share", lemma: "A–Z" }),
  );
  const hint = "Write it as in np pp:of, pp:auf:acc or auf + Akk.";
  return [
    h("div.section-title", h("h2", formatCount(page.total, "entry", "entries")), tools),
    page.total
      ? ui.renderTable(["Entry", "Frame", "#Uses", "Share of the word's uses"], rows)
      : ui.renderNotice("No entry has this frame.", hint),
    ui.renderPager(page, PAGE_SIZE),
  ];
}

export default async function renderFramesView({ params }) {
  const { lang, pos, frame } = params;
  const results = await (frame?.trim() ? renderEntryList : renderFrameList)(params);
  const link = frame && [" ", ui.renderLink(buildUrl("/frames", { lang, pos }), "See all frames.")];
  const attributes = { placeholder: "np pp:of, auf + Akk", maxlength: 200 };
  const form = ui.renderForm("Find", ui.renderField("Frame or slot", "frame", attributes));
  return [
    ui.renderHeading("Frames", "Start from a pattern, and find the words that take it.", link),
    h("div.controls", form, ui.renderFilters(lang)),
    results,
  ];
}
