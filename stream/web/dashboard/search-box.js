// The search box in the header, with suggestions.

import { fetchJson, ignoreApiError } from "./api.js";
import { h, setChildren } from "./dom.js";
import { renderCategory } from "./entry-components.js";
import { buildEntryUrl, buildUrl, navigateTo } from "./router.js";

const input = document.getElementById("word");
const list = document.getElementById("suggestions");
let [matches, selectedIndex, lastRequestId] = [[], -1, 0];

const fetchMatches = async (q) =>
  (await fetchJson("v1/search", { q, limit: 8 }).catch(ignoreApiError))?.items ?? [];

function renderOption(match, index) {
  const onclick = () => openResult(buildEntryUrl(match));
  const attributes = { id: `suggestion-${index}`, role: "option", onclick };
  attributes["aria-selected"] = String(index === selectedIndex);
  return h("li", attributes, h("b", { lang: match.lang }, match.lemma), renderCategory(match));
}

function showSuggestions(newMatches, index = -1) {
  [matches, selectedIndex] = [newMatches, index];
  setChildren(list, matches.map(renderOption));
  list.hidden = !matches.length;
  input.setAttribute("aria-expanded", !list.hidden);
  input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
}

function closeSuggestions() {
  lastRequestId += 1;
  showSuggestions([]);
}

function openResult(url) {
  input.value = "";
  input.blur();
  navigateTo(url);
}

async function updateSuggestions() {
  const requestId = ++lastRequestId;
  const newMatches = input.value.trim() ? await fetchMatches(input.value) : [];
  if (requestId === lastRequestId) showSuggestions(newMatches);
}

/** Open the entry if the query identifies exactly one, and otherwise the search view. */
async function submitSearch(event) {
  event.preventDefault();
  const q = input.value.trim();
  if (selectedIndex >= 0) return openResult(buildEntryUrl(matches[selectedIndex]));
  const exact = (await fetchMatches(q)).filter(({ match }) => match !== "prefix");
  const established = exact.filter(({ entries }) => entries.length);
  const urls = new Set((established.length ? established : exact).map((m) => buildEntryUrl(m)));
  openResult(urls.size === 1 ? [...urls][0] : buildUrl("/search", { q }));
}

function handleKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") closeSuggestions();
  if (!step || !matches.length) return;
  event.preventDefault();
  const start = selectedIndex < 0 && step < 0 ? 0 : selectedIndex;
  showSuggestions(matches, (start + step + matches.length) % matches.length);
}

export function setUpSearchBox() {
  input.form.addEventListener("submit", submitSearch);
  input.addEventListener("input", updateSuggestions);
  input.addEventListener("keydown", handleKey);
  input.addEventListener("blur", closeSuggestions);
  // Otherwise the input's blur event would close the list before the click event.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    input.focus();
  });
}
