const INTEGER = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const DECIMAL = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const RELATIVE_TIME = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

export const POS_NAMES = { verb: "verb", noun: "noun", adj: "adjective" };
const METHOD_NAMES = {
  default: "Default",
  brent: "Brent",
  manning: "Manning",
  "carroll-rooth": "Carroll and Rooth",
  "de-lima": "de Lima",
};

export const formatMethod = (method) => METHOD_NAMES[method] ?? method;
export const formatLanguage = (lang) => LANGUAGE_NAMES.of(lang);
export const formatNumber = (value) => (value < 100 ? DECIMAL : INTEGER).format(value);
export const formatCompact = (value) => (value < 1e4 ? formatNumber(value) : COMPACT.format(value));
export const formatRatio = (count, total) => `${formatNumber(count)} of ${formatNumber(total)}`;
export const formatCount = (count, singular, plural = `${singular}s`) =>
  `${formatNumber(count)} ${count === 1 ? singular : plural}`;

export function formatPercent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${(share < 0.0995 || share > 0.99 ? DECIMAL : INTEGER).format(share * 100)}%`;
}

export function formatPValue(p) {
  if (p >= 0.001) return `p = ${p.toPrecision(2)}`;
  const exponent = String(Math.min(Math.ceil(-Math.log10(p)) - 1, 99));
  return `p < 10⁻${[...exponent].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`;
}

/** `iso` is a day (2024-03-05) or a month (2024-03). */
export function formatDate(iso) {
  const options = { day: iso.length > 7 ? "numeric" : undefined, month: "short", year: "numeric" };
  return new Date(iso).toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });
}

export const formatDateRange = (first, last) =>
  [...new Set([first, last].filter(Boolean).map(formatDate))].join(" – ");

export function formatRelativeTime(timestamp) {
  if (!timestamp) return "–";
  const seconds = timestamp - Date.now() / 1000;
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, length]) => Math.abs(seconds) >= length) ?? ["second", 1];
  return RELATIVE_TIME.format(Math.round(seconds / size), unit);
}

const SLOT_NAMES = {
  intrans: "no complement",
  refl: "reflexive",
  np: "object",
  "np:acc": "accusative object",
  "np:dat": "dative object",
  "np:gen": "genitive object",
  ap: "predicative",
  that: "finite clause",
  quote: "direct speech",
  wh: "question",
  inf: "infinitive",
  bare: "bare infinitive",
  ing: "gerund",
};
const CASE_NAMES = { acc: "Akk", dat: "Dat", gen: "Gen", nom: "Nom" };

export function formatSlot(slot) {
  const [kind, word, form] = slot.split(":");
  if (kind !== "pp") return SLOT_NAMES[slot] ?? slot;
  return form ? `${word} + ${CASE_NAMES[form] ?? form}` : `${word} …`;
}

export const formatFrame = (frame) => frame.split(" ").map(formatSlot).join(", ");
