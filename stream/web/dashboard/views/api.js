// The API reference, generated from the OpenAPI document.

import { buildApiUrl, fetchJson } from "../api.js";
import { renderHeading, renderLink, renderSection, renderTable } from "../components.js";
import { h } from "../dom.js";

const LEAD =
  "Everything on this dashboard comes from these routes. Programs can read the description in ";

const renderInlineCode = (text = "") =>
  text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

function formatType(schema, schemas) {
  const formatChild = (child) => formatType(child, schemas);
  if (schema.$ref) return schemas[schema.$ref.split("/").at(-1)].title;
  if (schema.anyOf) return schema.anyOf.map(formatChild).join(" or ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(formatChild).join(", ")}]`;
  if (schema.items) return `list of ${formatChild(schema.items)}`;
  if (schema.properties) return `{${Object.keys(schema.properties).join(", ")}}`;
  const values = schema.additionalProperties;
  return values?.constructor === Object ? `map to ${formatChild(values)}` : schema.type;
}

function renderFieldTable(title, fields, schemas) {
  const rows = fields.map(({ name, schema, description }) => [
    h("code", name),
    formatType(schema, schemas),
    renderInlineCode(description),
  ]);
  return renderTable([title, "Type", "Meaning"], rows);
}

function renderContentTypes(label, body, schemas) {
  const types = Object.entries(body?.content ?? {}).map(([mediaType, { schema }]) =>
    mediaType === "application/json" ? formatType(schema, schemas) : mediaType,
  );
  return types.length > 0 && h("p", `${label}: `, h("b", types.join(", ")));
}

function renderOperation({ verb, path, description, parameters, requestBody, responses }, schemas) {
  const [summary, ...paragraphs] = description.split("\n\n").map(renderInlineCode);
  return h(
    "details.operation",
    h("summary", h("code", h("b", verb.toUpperCase()), ` ${path}`), h("span", summary)),
    paragraphs.map((paragraph) => h("p", paragraph)),
    parameters && renderFieldTable("Parameter", parameters, schemas),
    renderContentTypes("Body", requestBody, schemas),
    renderContentTypes("Answer", Object.values(responses)[0], schemas),
  );
}

function renderSchema({ title, properties }, schemas) {
  if (!properties) return null;
  const fields = Object.entries(properties).map(([name, schema]) => ({ ...schema, name, schema }));
  const table = renderFieldTable("Field", fields, schemas);
  return h("details.operation", h("summary", h("code", title)), table);
}

export default async function renderApiView() {
  const { paths, components } = await fetchJson("openapi.json", { method: "" });
  const operations = Object.entries(paths).flatMap(([path, verbs]) =>
    Object.entries(verbs).map(([verb, operation]) => ({ verb, path, ...operation })),
  );
  const { schemas } = components;
  const sections = [...Map.groupBy(operations, ({ tags }) => tags[0])].map(([tag, group]) =>
    renderSection(tag, ...group.map((operation) => renderOperation(operation, schemas))),
  );
  const schemaList = Object.values(schemas).map((schema) => renderSchema(schema, schemas));
  const link = renderLink(buildApiUrl("openapi.json", { method: "" }), "openapi.json");
  return [renderHeading("API", LEAD, link, "."), sections, renderSection("Shapes", schemaList)];
}
