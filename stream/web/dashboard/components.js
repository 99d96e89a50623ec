// Generic components that several views use.

import { h } from "./dom.js";
import { POS_NAMES, formatLanguage, formatNumber, formatRatio } from "./format.js";
import { buildCurrentUrl, buildUrl, getRoute, navigateTo } from "./router.js";
import { getLanguages } from "./server.js";

export const renderHeading = (title, ...lead) =>
  h("header.heading", h("h1", title), lead.length > 0 && h("p.lead", lead));

export const renderTitle = (title, note, tag = "h2") =>
  h(`${tag}.section-title`, title, note && h("span.note", note));

export const renderSection = (title, ...content) => h("section", renderTitle(title), content);

export const renderNotice = (title, ...text) =>
  h("div.notice", h("p.title", title), text.length > 0 && h("p", text));

export const renderLink = (href, text) => h("a", { href }, text);

export const renderBadge = (kind, text = kind) => h("span.badge", { "data-kind": kind }, text);

export const renderOptions = (values, selectedValue, formatValue) =>
  values.map((value) =>
    h("option", { value, selected: value === selectedValue }, formatValue(value)),
  );

/** A title that starts with # marks a numeric column. */
export function renderTable(titles, rows) {
  const classes = titles.map((title) => (title.startsWith("#") ? ".numeric" : ""));
  const renderHeader = (title, i) => h(`th${classes[i]}`, { scope: "col" }, title.replace("#", ""));
  const renderCell = (cell, i) => h(`td${classes[i]}`, cell);
  const head = h("thead", h("tr", titles.map(renderHeader)));
  const body = rows.map((cells) => h("tr", cells.map(renderCell)));
  return h("div.scroll", h("table", head, h("tbody", body)));
}

/** Render `visibleCount` items with `renderItems`, and the rest in a collapsed element. */
export function renderTruncated(items, visibleCount, renderItems) {
  const rest = items.slice(visibleCount);
  const summary = h("summary", `${formatNumber(rest.length)} more`);
  const details = rest.length > 0 && h("details", summary, renderItems(rest));
  return [renderItems(items.slice(0, visibleCount)), details];
}

/** Render links that set the parameter `name` of the current route. */
export function renderChoices(label, name, options, selected = getRoute().params[name] ?? "") {
  const links = Object.entries(options).map(([value, text]) => {
    const [id, href] = [`${name}-${value}`, buildCurrentUrl({ [name]: value })];
    return h("a", { id, href, "aria-current": value === selected && "true" }, text);
  });
  return h("div.choices", { role: "group", "aria-label": label }, links);
}

export function renderLanguageChoices(selected, extraOptions = {}) {
  const names = getLanguages().map((lang) => [lang, formatLanguage(lang)]);
  const options = { ...extraOptions, ...Object.fromEntries(names) };
  return names.length > 1 && renderChoices("Language", "lang", options, selected);
}

/** Render the optional `lang` and `pos` filters of a list. */
export function renderFilters(lang = "") {
  const options = { "": "All classes" };
  for (const [pos, name] of Object.entries(POS_NAMES))
    options[pos] = `${name[0].toUpperCase()}${name.slice(1)}s`;
  const languageChoices = renderLanguageChoices(lang, { "": "All languages" });
  return [languageChoices, renderChoices("Word class", "pos", options)];
}

export function renderField(label, name, attributes) {
  const [id, value] = [`field-${name}`, getRoute().params[name]];
  const input = h("input", { id, name, value, autocapitalize: "off", ...attributes });
  return h("label.field", label, input);
}

/** Render a form whose fields become parameters of the current route. */
export function renderForm(buttonLabel, ...fields) {
  function submitForm(event) {
    event.preventDefault();
    navigateTo(buildCurrentUrl(Object.fromEntries(new FormData(event.target))));
  }
  const button = h("button.primary", { id: "submit" }, buttonLabel);
  return h("form.controls", { onsubmit: submitForm }, fields, button);
}

export function renderPager({ items, total, next }, limit) {
  const offset = Number(getRoute().params.offset ?? 0);
  if (!offset && next === null) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    offset > 0 &&
      renderLink(buildCurrentUrl({ offset: Math.max(offset - limit, 0) }), "← Previous"),
    h("span", `${formatNumber(offset + 1)}–${formatRatio(offset + items.length, total)}`),
    next !== null && renderLink(buildCurrentUrl({ offset: next }), "Next →"),
  );
}

/** Render an HTTP 4xx error as a notice, so that the form stays visible. Rethrow other errors. */
export function renderClientError(error) {
  if (!(error.status >= 400 && error.status < 500)) throw error;
  return renderNotice(error.message);
}

export function renderEmptyLexicon() {
  const url = `${location.origin}${location.pathname}v1/documents`;
  const commands = `framelex feed news.jsonl\nframelex feeds add https://example.org/rss\ncurl -d '{"text": "Many towns rely on volunteers."}' ${url}`;
  const notice = renderNotice(
    "The lexicon is empty.",
    "A frame becomes an entry once it has been seen too often to be chance. Give it some news:",
  );
  const link = renderLink(buildUrl("/try"), "try a sentence");
  notice.append(h("pre", commands), h("p", "Meanwhile you can ", link, "."));
  return notice;
}
