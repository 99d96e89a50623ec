// The page header: navigation links, the method selector and the connection indicator.

import { renderOptions } from "./components.js";
import { setChildren } from "./dom.js";
import { formatMethod } from "./format.js";
import { buildCurrentUrl, buildUrl, getRoute, navigateTo } from "./router.js";
import { server } from "./server.js";

const OFFLINE_MESSAGE =
  "The connection to the server is lost. What you see may be out of date. Trying again…";
const indicator = document.getElementById("connection");
const banner = document.getElementById("banner");
const select = document.getElementById("method");

function getConnectionState({ status, failure }) {
  if (failure?.status === 0) return ["failed", "Offline", OFFLINE_MESSAGE];
  if (failure) return ["failed", "Unavailable", failure.message];
  if (!status.trouble) return ["live", "Live", ""];
  const message = `${status.trouble} The lexicon can be read, but new text has to wait.`;
  return ["stalled", "Not counting", message];
}

function updateIndicator() {
  const [state, label, message] = getConnectionState(server);
  indicator.dataset.state = state;
  // Screen readers announce every write to these live regions, so write only changed text.
  if (indicator.textContent !== label) indicator.textContent = label;
  if (banner.textContent !== message) banner.textContent = message;
  banner.hidden = !message;
}

function updateMethodSelector() {
  const { method, methods } = server.status;
  const names = [...new Set([...Object.keys(methods), method])];
  if (select.dataset.names !== `${method}: ${names}`) {
    select.dataset.names = `${method}: ${names}`;
    setChildren(select, renderOptions(names, method, formatMethod));
  }
  select.parentElement.hidden = names.length < 2;
}

export function updateNavigation() {
  const currentPath = getRoute().path.replace(/^\/entry\/.*/, "/search");
  for (const link of document.querySelectorAll("[data-path]")) {
    link.href = buildUrl(link.dataset.path);
    link.ariaCurrent = link.dataset.path === currentPath ? "page" : null;
  }
}

export function setUpHeader() {
  server.addEventListener("failure", updateIndicator);
  server.addEventListener("status", updateIndicator);
  server.addEventListener("status", updateMethodSelector);
  select.addEventListener("change", () => navigateTo(buildCurrentUrl({ method: select.value })));
}
