import { postBody } from "../api.js";
import * as ui from "../components.js";
import { h, joinNodes } from "../dom.js";
import { highlightSpans, renderNotation, renderPattern } from "../entry-components.js";
import { POS_NAMES, formatLanguage, formatSlot } from "../format.js";
import { buildCurrentUrl, buildEntryUrl } from "../router.js";

const LEAD = "See the frames that would be counted for it. Nothing is stored.";
const SUGGESTIONS = [
  { lang: "en", text: "On Monday the mayor persuaded the council to invest in new trams." },
  { lang: "de", text: "Die Anwohner freuen sich seit Wochen darauf, dass die Brücke öffnet." },
];

function renderCue({ lemma, pos, frame, wording, roles, spans }, sentence, lang) {
  const badges = Object.entries(roles).map(([slot, role]) =>
    ui.renderBadge(role, `${formatSlot(slot)} ${role}`),
  );
  const href = buildEntryUrl({ lang, lemma });
  const link = h("a.subtle", { href }, renderPattern({ wording, lang }));
  const labels = [link, h("span.kind", POS_NAMES[pos]), renderNotation(frame), badges];
  const context = h("p.context", { lang }, highlightSpans(sentence, spans));
  return h("li", h("p", joinNodes(labels, " ")), context);
}

function renderSentence({ sentence, cues }, lang) {
  // A noun or adjective without complements is counted, but has no span to display.
  const rows = cues
    .filter(({ spans }) => spans.length)
    .map((cue) => renderCue(cue, sentence, lang));
  const empty = h("p.empty", "No frame can be read off this sentence with confidence.");
  return h("section.analysis", h("h2", { lang }, sentence), rows.length ? h("ul", rows) : empty);
}

async function renderAnalysis(request) {
  const { lang, sentences, skipped } = await postBody("v1/analyze", {}, JSON.stringify(request));
  const reasons = Object.keys(skipped).join(", ");
  if (!sentences.length)
    return ui.renderNotice("There is no sentence to read.", reasons && `Skipped as: ${reasons}.`);
  return [
    sentences.map((sentence) => renderSentence(sentence, lang)),
    h("p.small", `Read as ${formatLanguage(lang)}.`, reasons && ` Also skipped: ${reasons}.`),
  ];
}

function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

export default async function renderAnalyzeView({ params: { text, lang } }) {
  const attributes = { id: "field-text", name: "text", rows: 2, required: true, maxlength: 5000 };
  const textarea = h("textarea", { ...attributes, onkeydown: submitOnEnter }, text);
  const formatOption = (value) => (value ? formatLanguage(value) : "Find out");
  const options = ui.renderOptions(["", "en", "de"], lang, formatOption);
  const select = h("select", { name: "lang" }, options);
  const fields = [h("label.field.wide", "Text", textarea), h("label.field", "Language", select)];
  const suggestions = SUGGESTIONS.map(({ lang, text }) =>
    h("li", h("a", { href: buildCurrentUrl({ text, lang: "" }), lang }, text)),
  );
  const content = text
    ? await renderAnalysis({ text, lang }).catch(ui.renderClientError)
    : h("ul.suggestions", suggestions);
  return [ui.renderHeading("Try a sentence", LEAD), ui.renderForm("Analyse", fields), content];
}
