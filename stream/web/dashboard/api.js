// API paths are relative, so the dashboard also works under a reverse proxy's path prefix.

import { addQuery } from "./router.js";

/** `status` is the HTTP status, or 0 if the server returned no JSON response. */
const createApiError = (status, message) => Object.assign(new Error(message), { status });

// fetch() rejects a URL with credentials, which location.href may contain.
export const buildApiUrl = (path, params) =>
  new URL(addQuery(path, params), location.origin + location.pathname).href;

export async function fetchJson(path, params, options) {
  const response = await fetch(buildApiUrl(path, params), options).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!body) throw createApiError(0, "The server does not answer.");
  if (!response.ok) throw createApiError(response.status, body.error);
  return body;
}

export const postBody = (path, params, body) => fetchJson(path, params, { method: "POST", body });

/** For background requests, because the banner already reports an unavailable server. */
export function ignoreApiError(error) {
  if (error.status === undefined) throw error;
}
