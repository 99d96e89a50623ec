// The polled server status, and subscriptions to lexicon changes.

import { buildApiUrl, fetchJson, ignoreApiError } from "./api.js";

const POLL_INTERVAL_MS = 1000;
const TIMEOUT_MS = 6000;

/** Dispatches `status` after each successful status request, and `failure` after a failed one. */
export const server = Object.assign(new EventTarget(), { status: null, failure: null });

export async function updateStatus() {
  try {
    server.status = await fetchJson("v1/status", {}, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    server.failure = null;
  } catch (error) {
    server.failure = error;
  }
  server.dispatchEvent(new Event(server.failure ? "failure" : "status"));
}

export async function pollStatus() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
    if (!document.hidden) await updateStatus();
  }
}

/** Call `callback` with each new status, unless its previous call is still pending. */
export function subscribeToStatus(signal, callback) {
  let isPending = false;
  async function handleStatus() {
    if (isPending) return;
    isPending = true;
    await callback(server.status)
      .catch(ignoreApiError)
      .finally(() => (isPending = false));
  }
  server.addEventListener("status", handleStatus, { signal });
}

/** Call `listener(kind, entry)` for each change, until `signal` aborts. */
export function subscribeToChanges(signal, params, listener) {
  let source = null;
  let since = params.since;
  // Browsers allow only six connections per origin, so a hidden tab closes its connection.
  function updateConnection() {
    if (signal.aborted || document.hidden) return source?.close();
    if (source && source.readyState !== EventSource.CLOSED) return;
    source = new EventSource(buildApiUrl("v1/events", { ...params, since }));
    for (const kind of ["added", "changed", "removed", "reset"]) {
      source.addEventListener(kind, (event) => {
        since = event.lastEventId;
        listener(kind, JSON.parse(event.data));
      });
    }
  }
  signal.addEventListener("abort", updateConnection);
  document.addEventListener("visibilitychange", updateConnection, { signal });
  // An EventSource does not reconnect after an HTTP error, such as a proxy's 502.
  server.addEventListener("status", updateConnection, { signal });
  updateConnection();
}

/** Return the languages in the store, by descending word count. */
export function getLanguages() {
  const counts = Object.entries(server.status?.languages ?? {}).sort((a, b) => b[1] - a[1]);
  return counts.length ? counts.map(([lang]) => lang) : ["en"];
}
