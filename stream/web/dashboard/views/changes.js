// The overview's live list of lexicon changes.

import { fetchJson } from "../api.js";
import { renderBadge, renderChoices } from "../components.js";
import { h, refreshChildren, throttleCalls } from "../dom.js";
import { renderCategory, renderEntryLink } from "../entry-components.js";
import { formatCount, formatRatio } from "../format.js";
import { subscribeToChanges } from "../server.js";

const MAX_ROWS = 12;
const FILTER_OPTIONS = { "": "All", entries: "Added and removed" };

function renderChange({ kind, entry, isNew }) {
  const name = h("span", renderEntryLink(entry), " ", renderCategory(entry));
  const counts = h("span.value", formatRatio(entry.count, entry.total));
  return h(isNew ? "li.new" : "li", renderBadge(kind), name, counts);
}

export async function renderChangeList(params, signal) {
  const kind = params.changes === "entries" ? ["added", "removed"] : [];
  const { cursor, items } = await fetchJson("v1/changes", { kind, limit: 200 });
  const [list, button] = [h("ol.changes"), h("button", { onclick: togglePause })];
  const changes = new Map();
  let [isPaused, missedCount] = [false, 0];
  const scheduleUpdate = throttleCalls(updateList, 250);

  function recordChange(kind, entry) {
    const key = [entry.lang, entry.pos, entry.lemma, entry.frame].join("\t");
    // A count change updates its row in place, so one frequent word cannot fill the list.
    if (kind === "changed" && changes.has(key)) return Object.assign(changes.get(key), { entry });
    changes.delete(key);
    changes.set(key, { kind, entry, isNew: list.isConnected });
    if (changes.size <= MAX_ROWS) return;
    // Count changes are evicted first while they take more than a third of the rows.
    const changedKeys = [...changes.keys()].filter((key) => changes.get(key).kind === "changed");
    changes.delete(changedKeys.length > MAX_ROWS / 3 ? changedKeys[0] : [...changes.keys()][0]);
  }

  function updateList() {
    const suffix = missedCount ? ` (${formatCount(missedCount, "change")})` : "";
    button.textContent = isPaused ? `Resume${suffix}` : "Pause";
    if (isPaused) return;
    const rows = [...changes.values()].reverse().map(renderChange);
    refreshChildren(list, rows.length ? rows : h("li.empty", "Nothing has changed lately."));
    for (const change of changes.values()) change.isNew = false;
  }

  function togglePause() {
    [isPaused, missedCount] = [!isPaused, 0];
    updateList();
  }

  for (const change of items.reverse()) recordChange(change.kind, change.entry);
  updateList();
  subscribeToChanges(signal, { kind, since: cursor }, (kind, entry) => {
    if (kind === "reset") changes.clear();
    else recordChange(kind, entry);
    missedCount += 1;
    scheduleUpdate();
  });
  const tools = h("div.tools", renderChoices("Kind of change", "changes", FILTER_OPTIONS), button);
  return h("section", h("div.section-title", h("h2", "Changes"), tools), list);
}
