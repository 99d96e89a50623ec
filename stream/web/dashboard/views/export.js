import { buildApiUrl } from "../api.js";
import { renderChoices, renderFilters, renderHeading, renderTable } from "../components.js";
import { h } from "../dom.js";

const LEAD =
  "The lexicon at one instant. Example sentences belong to their publishers, so you can leave them out.";
const FORMATS = {
  jsonl: ["JSON Lines", "An entry a line, for programs"],
  csv: ["CSV", "For a spreadsheet"],
  tsv: ["TSV", "For a spreadsheet or the command line"],
  sqlite: ["SQLite", "A database to query"],
  tei: ["TEI Lex-0", "XML for dictionary software"],
};

export default async function renderExportView({ params: { lang, pos, candidates, examples } }) {
  const rows = Object.entries(FORMATS).map(([format, [name, purpose]]) => {
    const href = buildApiUrl("v1/export", { format, lang, pos, candidates, examples });
    return [h("b", name), purpose, h("a", { href, download: true }, `Download ${name}`)];
  });
  const controls = h(
    "div.controls",
    renderFilters(lang),
    renderChoices("Examples", "examples", { "": "With examples", false: "Without" }),
    renderChoices("Status", "candidates", { "": "Established", true: "Also candidates" }),
  );
  const table = renderTable(["Format", "Purpose", "#File"], rows);
  return [renderHeading("Export", LEAD), controls, table];
}
