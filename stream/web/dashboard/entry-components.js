// Components that display a lexicon entry and its fields.

import { h, joinNodes } from "./dom.js";
import { POS_NAMES, formatDate, formatFrame, formatLanguage, formatPercent } from "./format.js";
import { buildEntryUrl, buildFrameUrl } from "./router.js";

const PLACEHOLDER =
  /((?<![\p{L}-])(?:sb\/sth|sb|do(?:ing)? sth|sth|jdn\/etw|jds\/einer Sache|jdm|etw)(?![\p{L}-])|\+ \S+|[“„]?…[”“]?)/u;
const QUOTES = { en: "“”", de: "„“" };

/** Render a pattern such as "rely on sth", with its placeholders in italics. */
export function renderPattern({ wording, lang }) {
  const parts = wording.split(PLACEHOLDER).map((part, i) => (i % 2 ? h("i", part) : part));
  return h("span.pattern", { lang }, parts);
}

export function renderEntryLink(entry, params) {
  const href = buildEntryUrl(entry, { at: `${entry.pos} ${entry.frame}`, ...params });
  return h("a.subtle", { href }, renderPattern(entry));
}

export const renderLemmaLink = ({ lang, lemma }) =>
  h("a.lemma", { href: buildEntryUrl({ lang, lemma }), lang }, lemma);

export const renderCategory = ({ lang, pos }, suffix = "") =>
  h("span.kind", `${formatLanguage(lang)} ${POS_NAMES[pos]}${suffix}`);

export const renderNotation = (frame) => h("code.frame", { title: formatFrame(frame) }, frame);

export const renderFrameLink = (entry) =>
  h("a.subtle", { href: buildFrameUrl(entry) }, renderNotation(entry.frame));

/** Render `share` as a bar, with its 95% confidence interval as a whisker. */
export function renderShareBar({ share, interval: [low, high], status }) {
  const title = `95% interval ${formatPercent(low)} to ${formatPercent(high)}`;
  const style = { "--share": Math.min(share, 1), "--low": low, "--high": high };
  const bar = h("span.bar", { role: "img", "aria-label": title, ...style }, h("span.whisker"));
  const value = h("span.value", formatPercent(share));
  return h("span.share", { title, "data-status": status }, bar, value);
}

/** Replace straight quotes with typographic ones, without changing any character offset. */
function convertQuotes(text, lang) {
  const [opening, closing] = QUOTES[lang] ?? '""';
  return text
    .replace(/(?<=^|[\s([])"(?=\S)/g, opening)
    .replaceAll('"', closing)
    .replace(/(?<=\p{L})'(?=\p{L})/gu, "’");
}

/** The offsets in `spans` count code points, not UTF-16 code units. */
export function highlightSpans(text, spans) {
  const isInSpan = (i) => spans.some(([start, end]) => start <= i && i < end);
  const runs = [];
  for (const [i, character] of [...text].entries()) {
    const isMarked = isInSpan(i) || (character === " " && isInSpan(i - 1) && isInSpan(i + 1));
    if (runs.at(-1)?.isMarked === isMarked) runs.at(-1).text += character;
    else runs.push({ isMarked, text: character });
  }
  return runs.map((run) => (run.isMarked ? h("mark", run.text) : run.text));
}

export const renderExamples = (examples, lang) =>
  examples.map(({ text, spans, source, url, published }) => {
    // `url` is untrusted input, so only the http and https schemes are linked.
    const origin = /^https?:\/\//i.test(url)
      ? h("a", { href: url, rel: "noreferrer" }, source || "source")
      : source;
    const citation = joinNodes([origin, published && formatDate(published)], ", ");
    const sentence = h("span", { lang }, highlightSpans(convertQuotes(text, lang), spans));
    return h("li.example", sentence, " ", citation.length > 0 && h("cite", citation));
  });

export function renderFillers(fillers, lang) {
  const words = fillers.map(({ word, count }) => h("span", { title: `${count}×` }, word));
  return h("span", { lang }, joinNodes(words, ", "));
}
