// Each view has a hash URL such as #/entry/en/rely?method=brent. Links keep the `method` parameter.

export function getRoute() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/** An array value repeats its parameter, and a falsy value is omitted. */
export function addQuery(path, params = {}) {
  const query = new URLSearchParams();
  for (const [name, values] of Object.entries({ method: getRoute().params.method, ...params }))
    for (const value of [values].flat()) if (value) query.append(name, value);
  return query.size ? `${path}?${query}` : path;
}

export const buildUrl = (path, params) => `#${addQuery(path, params)}`;

export const buildCurrentUrl = (overrides) =>
  buildUrl(getRoute().path, { ...getRoute().params, offset: "", ...overrides });

export const buildEntryUrl = ({ lang, lemma }, params) =>
  buildUrl(`/entry/${lang}/${encodeURIComponent(lemma)}`, params);

export const buildFrameUrl = ({ lang, pos, frame }) =>
  buildUrl("/frames", { lang, pos, frame, exact: "true" });

export function navigateTo(url) {
  if (url === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = url;
}
