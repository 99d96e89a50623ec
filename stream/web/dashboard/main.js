// Renders the view for the current route. A view is `async ({args, params, signal}) => nodes`.

import { renderHeading, renderLink } from "./components.js";
import { setChildren } from "./dom.js";
import { setUpHeader, updateNavigation } from "./header.js";
import { getRoute } from "./router.js";
import { setUpSearchBox } from "./search-box.js";
import { pollStatus, server, updateStatus } from "./server.js";
import renderAnalyzeView from "./views/analyze.js";
import renderApiView from "./views/api.js";
import renderCompareView from "./views/compare.js";
import renderEntryView from "./views/entry.js";
import renderExportView from "./views/export.js";
import renderFramesView from "./views/frames.js";
import renderMethodsView from "./views/methods.js";
import renderOverview from "./views/overview.js";
import renderSearchView from "./views/search.js";
import renderSourcesView from "./views/sources.js";
import renderTrendsView from "./views/trends.js";

const VIEWS = {
  "": renderOverview,
  search: renderSearchView,
  entry: renderEntryView,
  frames: renderFramesView,
  compare: renderCompareView,
  trends: renderTrendsView,
  methods: renderMethodsView,
  try: renderAnalyzeView,
  sources: renderSourcesView,
  export: renderExportView,
  api: renderApiView,
};
const main = document.getElementById("main");
let viewController = new AbortController();
let lastRoute = null;

async function renderView({ path, params }, signal) {
  const [, name, ...args] = path.split("/");
  if (!Object.hasOwn(VIEWS, name))
    return renderHeading("No such page", renderLink("#/", "Go to the overview."));
  try {
    if (!lastRoute || lastRoute.params.method !== params.method) await updateStatus();
    return await VIEWS[name]({ args: args.map(decodeURIComponent), params, signal });
  } catch (error) {
    if (error.status === 0 || error.status >= 500)
      server.addEventListener("status", showRoute, { signal });
    return renderHeading("This page cannot be shown", error.message);
  }
}

async function showRoute() {
  viewController.abort();
  viewController = new AbortController();
  const [{ signal }, route] = [viewController, getRoute()];
  updateNavigation();
  main.ariaBusy = "true";
  const nodes = await renderView(route, signal);
  if (signal.aborted) return;
  const focusedId = document.activeElement.id;
  setChildren(main, nodes);
  main.ariaBusy = null;
  document.title = `${main.querySelector("h1").textContent} · framelex`;
  const keepsFocus = lastRoute?.path === route.path && focusedId !== "main";
  const focusTarget = keepsFocus && document.getElementById(focusedId);
  if (focusTarget) focusTarget.focus();
  else if (lastRoute) {
    if (focusedId !== "word") main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  main.querySelector(".scroll-target")?.scrollIntoView();
  lastRoute = route;
}

document.getElementById("skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", showRoute);
setUpHeader();
setUpSearchBox();
showRoute();
pollStatus();
