"""Rule-based verb lemmatization.

The model's lemmatizer is not used: it skips forms ("lässt") and invents lemmas ("kümmeren").
"""

import re

from stream.lang.de.words import AUXILIARIES, INSEPARABLE_PREFIXES, PARTICLES

# Infinitive, past, participle, then the present and subjunctive stems that change their vowel.
_IRREGULAR_VERBS = """
backen buk gebacken bäckt; befehlen befahl befohlen befiehlt; beginnen begann begonnen;
beißen biss gebissen; bergen barg geborgen birgt; biegen bog gebogen; bieten bot geboten böte;
binden band gebunden; bitten bat gebeten; blasen blies geblasen bläst; bleiben blieb geblieben;
braten briet gebraten brät; brechen brach gebrochen bricht bräche; brennen brannte gebrannt;
bringen brachte gebracht brächte; denken dachte gedacht dächte; dringen drang gedrungen;
empfehlen empfahl empfohlen empfiehlt; essen aß gegessen isst; fahren fuhr gefahren fährt;
fallen fiel gefallen fällt; fangen fing gefangen fängt; fechten focht gefochten ficht;
finden fand gefunden fände; flechten flocht geflochten; fliegen flog geflogen flöge;
fliehen floh geflohen; fließen floss geflossen; fressen fraß gefressen frisst;
frieren fror gefroren; gebären gebar geboren; geben gab gegeben gibt gäbe;
gedeihen gedieh gediehen; gehen ging gegangen; gelingen gelang gelungen gelänge;
gelten galt gegolten gilt gälte; genesen genas genesen; genießen genoss genossen;
geschehen geschah geschehen geschieht geschähe; gewinnen gewann gewonnen; gießen goss gegossen;
gleichen glich geglichen; gleiten glitt geglitten; graben grub gegraben gräbt;
greifen griff gegriffen; halten hielt gehalten hält; hängen hing gehangen; hauen hieb gehauen;
heben hob gehoben; heißen hieß geheißen; helfen half geholfen hilft hülfe;
kennen kannte gekannt; klingen klang geklungen; kneifen kniff gekniffen;
kommen kam gekommen käme; kriechen kroch gekrochen; laden lud geladen lädt;
lassen ließ gelassen lässt; laufen lief gelaufen läuft; leiden litt gelitten;
leihen lieh geliehen; lesen las gelesen liest; liegen lag gelegen läge; lügen log gelogen;
meiden mied gemieden; messen maß gemessen misst; misslingen misslang misslungen;
nehmen nahm genommen nimmt nähme; nennen nannte genannt; pfeifen pfiff gepfiffen;
preisen pries gepriesen; quellen quoll gequollen quillt; raten riet geraten rät;
reiben rieb gerieben; reißen riss gerissen; reiten ritt geritten; rennen rannte gerannt;
riechen roch gerochen; ringen rang gerungen; rinnen rann geronnen; rufen rief gerufen;
saufen soff gesoffen säuft; saugen sog gesogen; schaffen schuf geschaffen;
scheiden schied geschieden; scheinen schien geschienen; schieben schob geschoben;
schießen schoss geschossen; schlafen schlief geschlafen schläft;
schlagen schlug geschlagen schlägt; schleichen schlich geschlichen;
schleifen schliff geschliffen; schließen schloss geschlossen; schlingen schlang geschlungen;
schmeißen schmiss geschmissen; schmelzen schmolz geschmolzen schmilzt;
schneiden schnitt geschnitten; erschrecken erschrak erschrocken erschrickt;
schreiben schrieb geschrieben; schreien schrie geschrien; schreiten schritt geschritten;
schweigen schwieg geschwiegen; schwellen schwoll geschwollen schwillt;
schwimmen schwamm geschwommen; schwinden schwand geschwunden; schwingen schwang geschwungen;
schwören schwor geschworen; sehen sah gesehen sieht sähe siehe; senden sandte gesandt;
singen sang gesungen; sinken sank gesunken; sinnen sann gesonnen; sitzen saß gesessen säße;
sprechen sprach gesprochen spricht spräche; sprießen spross gesprossen;
springen sprang gesprungen; stechen stach gestochen sticht; stehen stand gestanden stünde stände;
stehlen stahl gestohlen stiehlt; steigen stieg gestiegen; sterben starb gestorben stirbt stürbe;
stinken stank gestunken; stoßen stieß gestoßen stößt; streichen strich gestrichen;
streiten stritt gestritten; tragen trug getragen trägt; treffen traf getroffen trifft träfe;
treiben trieb getrieben; treten trat getreten tritt träte; trinken trank getrunken;
betrügen betrog betrogen; tun tat getan tut tue täte; verderben verdarb verdorben verdirbt;
vergessen vergaß vergessen vergisst; verlieren verlor verloren verlöre;
verzeihen verzieh verziehen; erlöschen erlosch erloschen erlischt; erwägen erwog erwogen;
wachsen wuchs gewachsen wächst; waschen wusch gewaschen wäscht; weichen wich gewichen;
weisen wies gewiesen; wenden wandte gewandt; werben warb geworben wirbt;
werfen warf geworfen wirft; wiegen wog gewogen; winden wand gewunden;
wissen wusste gewusst weiß wüsste; ziehen zog gezogen zöge; zwingen zwang gezwungen;
bedürfen bedurfte bedurft bedarf; vermögen vermochte vermocht vermag; spalten spaltete gespalten;
haben hatte gehabt hat hätte; werden wurde geworden wird; brauchen brauchte gebraucht bräuchte
"""
# Verbs whose "ge" is part of the stem, and so remains in the infinitive.
_LEXICAL_GE = re.compile(
    r"ge(?:währ|nehmig|fährd|stalt|(?<!abge)(?<!ausge)statt|wöhn|nüg|lang|ling|winn|nieß|deih|biet|steh|sell|wicht"
    r"|duldet|denk|hör|horch|iß|ister|genüber|.{3,}iert)"
)


def _join_alternatives(words: frozenset[str]) -> str:
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


_PARTICLE = f"(?:wieder)?(?:{_join_alternatives(PARTICLES)})"
_INSEPARABLE = _join_alternatives(INSEPARABLE_PREFIXES)
_PREFIXES = re.compile(f"(?:{_PARTICLE})?(?:{_INSEPARABLE})?")
_GE = re.compile(f"({_PARTICLE})??ge(?=.*[aeiouäöüy].*t$)")
_ZU = re.compile(f"({_PARTICLE})zu(?=.*[aeiouäöü].*[elr]n$|tun$)")
_PARTICIPLE = re.compile(
    rf"(?:{_PARTICLE})?(?:{_INSEPARABLE}).{{3,}}(?:[^f]t|en)$|.{{3,}}(?:iert|end)$"
)
# These stems put an "e" before an ending in "t": "wart-e-t", "öffn-e-t".
_TAKES_E = re.compile(r"(?:[dt]|(?:[bdfgkpt]|ch)[mn])$")
# These drop the infinitive's "e": "änder-n", "handel-n".
_TAKES_N = re.compile(
    r"(?:[aeiouäöüy].*(?<![ie])e[lr]|(?<!kr)eier|euer|knie)$(?<!schwer)(?<!quer)(?<!bescher)"
)
# After these sounds, the "t" of "-te" belongs to the stem: "warte", but past tense "sparte".
_BEFORE_STEM_T = re.compile(
    r"(?:(?<![mlwsf])(?<!kr)ach|(?:schl|miss)ach|(?<![el])ich|(?:pf|sch|be)lich|(?:[üe]|ür|eu|ru)ch"
    r"|(?:[eüu]|[kpr]o|rö|[lt]a|[lnr]i|lei|[oü]r)s|(?:[wt]a|o|hä|wi|(?<!sch)we)r"
    r"|(?:(?<!str)a|(?<!e)i|(?<!i)e|(?<!pr)ü|ä|du)f|(?<!m)al|^(?:ver|ab|ent)?gel|^ern"
    r"|haup|punk|mark|lau|[aeiouäöüt])$"
    r"(?<![brhtk]au)(?<!reu)(?<!scheu)(?<!frei)(?<!knie)(?<!phezei)(?<!aus)"
)
# The second-person "s" ("sagst"), where it cannot belong to the stem ("reist").
_SECOND_PERSON = re.compile(
    r"(?:(?<=[dt])e|(?<=[bfgklnrt])|(?<=mm|[^c]h)|(?<=[au]ch)|(?<=reu))s$(?<!grins)(?<!tricks)(?<!wachs)"
)
# A participle without "ge" has an inseparable prefix or ends in "-iert".
_NEEDS_NO_GE = re.compile(
    f"(?:{_PARTICLE})?(?:{_INSEPARABLE}|offenbar|recht|froh|prophe|wiederhol|interview)|.*iert$"
)
_INFINITIVE = re.compile(r"[a-zäöüß]*[aeiouäöüy][a-zäöüß]*(?:en|[el]n|rn)|.*tun")


def _build_irregular_forms() -> dict[str, str]:
    forms: dict[str, str] = {}
    for verb in _IRREGULAR_VERBS.split(";"):
        infinitive, past, participle, *other_forms = verb.split()
        stems = [past, *(form for form in other_forms if form.endswith("e"))]
        inflected = [s.removesuffix("e") + end for s in stems for end in ("", "e", "en", "st")]
        third_person = [form for form in other_forms if form.endswith("t")]
        present = [stem + "st" for form in third_person for stem in (form, form[:-1])]
        forms |= dict.fromkeys((past, participle, *other_forms, *present), infinitive)
        # A participle without "ge" requires a prefix: "ver-bunden". A bare stem is not a form.
        forms["-" + participle.removeprefix("ge")] = infinitive
        for form in inflected:
            if form.endswith(("e", "en", "st")):
                forms.setdefault(form, infinitive)
    # Forms of weak verbs that look like those of a strong one.
    return forms | {"vermisst": "vermissen", "gelangen": "gelangen", "bewogen": "bewegen"}


_INFINITIVES = _build_irregular_forms()


def find_infinitive(form: str, tag: str) -> str | None:
    """Return the infinitive of the lowercase `form`, or None if it is not a verb form.

    >>> [find_infinitive(form, "VVFIN") for form in ("sprichst", "kümmert", "blöd")]
    ['sprechen', 'kümmern', None]
    """
    if form in AUXILIARIES:
        return AUXILIARIES[form]
    if form.startswith("un") and not form.startswith("unter"):
        return None
    match = _ZU.match(form) if form.endswith("n") else None
    if match and (tag == "VVIZU" or match[0] not in PARTICLES):
        form, tag = match[1] + form[match.end() :], "VVINF"
    lemma = _lemmatize_irregular_form(form, tag) or _lemmatize_weak_form(form, tag)
    return lemma if lemma and _INFINITIVE.fullmatch(lemma) else None


def is_participle(adjective: str) -> bool:
    """Return whether `adjective` has the form of a participle: "geeignet", "steigend"."""
    return _PARTICIPLE.match(adjective) is not None


def _lemmatize_irregular_form(form: str, tag: str) -> str | None:
    for split_index in range(len(form) - 1):
        prefix, rest = form[:split_index], form[split_index:]
        may_lack_ge = prefix and tag == "VVPP"
        lemma = _INFINITIVES.get(rest) or (_INFINITIVES.get("-" + rest) if may_lack_ge else None)
        if lemma and _PREFIXES.fullmatch(prefix):
            # "gefallen" and "geraten" are participles of one verb and infinitives of another.
            is_lexical_ge = tag != "VVPP" and rest == "ge" + lemma and lemma in ("fallen", "raten")
            return form if is_lexical_ge else prefix + lemma
    return None


def _lemmatize_weak_form(form: str, tag: str) -> str | None:
    if form.endswith("t"):
        stripped = _remove_ge(form, tag)
        is_valid = tag != "VVPP" or stripped != form or _NEEDS_NO_GE.match(form)
        is_finite = stripped == form and tag != "VVPP"
        return _lemmatize_t_form(stripped, is_finite=is_finite) if is_valid else None
    if tag == "VVPP":
        return None
    if form.endswith(("te", "ten")):
        base = form[: form.rindex("te")]
        # "gemeldete" is a participle before its noun.
        is_declined = form.startswith("ge") and _remove_ge(base + "t", tag) != base + "t"
        return None if is_declined and base != "gel" else _lemmatize_te_form(base)
    if form.endswith("e"):
        return _add_infinitive_ending(re.sub(r"(?<=[bcdfgkmpstz])([lr])$", r"e\1", form[:-1]))
    return form


def _remove_ge(form: str, tag: str) -> str:
    """Remove the participle's "ge": "angekündigt" becomes "ankündigt"."""
    match = _GE.match(form)
    if match is None:
        return form
    particle = match[1] or ""
    # As a participle, "gehört" is nearly always "heard".
    if _LEXICAL_GE.match(form, len(particle)) and not (tag == "VVPP" and form.endswith("gehört")):
        return form
    return particle + form[match.end() :]


def _lemmatize_t_form(form: str, *, is_finite: bool) -> str | None:
    """Return the infinitive of "sagt", "wartet" or "sagst"."""
    if form.endswith("et") and _TAKES_E.search(form[:-2]):
        return form[:-2] + "en"
    if form.endswith(("tt", "dt")):
        return None
    return _add_infinitive_ending(_SECOND_PERSON.sub("", form[:-1]) if is_finite else form[:-1])


def _lemmatize_te_form(base: str) -> str:
    """Return the infinitive of "sag-te", "warte-te" or "war-te"."""
    if base.endswith("e") and _TAKES_E.search(base[:-1]) and len(base) > 3:
        return base + "n"
    return base + "ten" if _BEFORE_STEM_T.search(base) else _add_infinitive_ending(base)


def _add_infinitive_ending(stem: str) -> str:
    return stem + ("n" if _TAKES_N.search(stem) else "en")
