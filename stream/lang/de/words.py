"""Closed classes of German words. No list may encode which word takes which frame."""

import re

from stream.lang.word_lists import invert_table, split_words

AUXILIARIES = invert_table({
    "sein": "sein bin bist ist sind seid war warst waren wart sei seien wäre wären wär gewesen",
    "haben": "haben habe hab hast hat habt hatte hattest hatten hätte hättest hätten gehabt",
    "werden": "werden werde wirst wird werdet wurde wurden würde würdest würden worden geworden",
    "können": "können kann kannst könnt könne konnte konnten könnte könnten gekonnt",
    "müssen": "müssen muss muß musst müsst müsse musste mussten müsste müssten",
    "dürfen": "dürfen darf darfst dürft dürfe durfte durften dürfte dürften",
    "sollen": "sollen soll sollst sollt solle sollte sollten",
    "wollen": "wollen will willst wollt wolle wollte wollten gewollt",
    "mögen": "mögen mag magst möge mochte mochten möchte möchtest möchten gemocht",
})  # fmt: skip
MODALS = split_words("können müssen dürfen sollen wollen mögen")
COPULAS = split_words("sein werden bleiben")

PARTICLES = split_words(
    """ab an auf aus bei durch ein mit nach über um unter vor zu dar her hin weg los fort inne
    nieder empor wider wieder weiter zurück zusammen entgegen gegenüber entlang bevor zuvor zurecht
    voran voraus vorbei vorüber vorweg vorher überein umher einher hinterher hinter da dabei dazu
    davon daher dahin daran dagegen dazwischen daneben herab heran herauf heraus herbei herein
    herüber herum herunter hervor hinab hinauf hinaus hinein hinüber hinunter hinweg hinzu ran raus
    rein rüber rum runter drauf dran auseinander aufeinander aneinander durcheinander beiseite
    aufrecht bekannt bereit bloß dicht fehl fern fertig fest frei gleich gut heim hoch kaputt kennen
    klar krank kund kurz lahm leer leid nahe offen preis schief schwer sicher stand statt still
    teil tot übrig voll wahr weh wett allein näher zufrieden zugute"""
)
ADVERB_PARTICLES = split_words("weiter wieder da dabei dazu davon daran dagegen")
INSEPARABLE_PREFIXES = split_words(
    "be ge er ver zer ent emp miss über unter um durch wider hinter voll"
)

# Prepositions that a word can govern, with their case. It is empty for two-way prepositions.
GOVERNED_CASES = invert_table({
    "": "an auf in über unter vor zwischen hinter",
    "dat": "aus bei mit nach von zu gegenüber",
    "acc": "durch für gegen um",
})  # fmt: skip
# The usual case of a two-way preposition when it is governed.
DEFAULT_CASES = {"auf": "acc", "über": "acc", "unter": "dat", "vor": "dat", "zwischen": "dat"}
# Prepositions that only head adjuncts, with their case.
ADVERBIAL_PREPOSITIONS = invert_table({
    "": "neben",
    "dat": "ab außer binnen entgegen gemäß laut samt seit zufolge",
    "acc": "bis ohne per pro",
    "gen": """angesichts anhand anlässlich anstelle aufgrund außerhalb bezüglich dank hinsichtlich
        infolge inmitten innerhalb jenseits mangels mithilfe mittels oberhalb seitens statt trotz
        unterhalb während wegen zugunsten""",
})  # fmt: skip
CONTRACTIONS = {
    form: (word, "acc" if form.endswith("s") else "dat")
    for form, word in invert_table({
        "an": "am ans", "auf": "aufs", "bei": "beim", "durch": "durchs", "für": "fürs",
        "hinter": "hinterm hinters", "in": "im ins", "über": "überm übers", "um": "ums",
        "unter": "unterm unters", "von": "vom", "vor": "vorm vors", "zu": "zum zur",
    }).items()
}  # fmt: skip
PRONOMINAL_ADVERBS = {
    stem + ("r" if word[0] in "aiuü" and stem != "hier" else "") + word: word
    for stem in ("da", "wo", "hier")
    for word in GOVERNED_CASES
} | {"dran": "an", "drauf": "auf", "drüber": "über"}
# Pronominal adverbs that are mostly discourse connectives: "damit" means "thus".
CONNECTIVES = split_words(
    """dabei damit danach dadurch dagegen darum darunter davor dazwischen dahinter wobei wodurch
    womit wonach hierbei hierdurch"""
)

# Two-word adverbs, as the possible second words of each preposition.
FIXED_ADVERBS = {
    word: split_words(following)
    for word, following in {
        "auf": "einmal", "bei": "weitem Weitem", "darüber": "hinaus",
        "im": "Übrigen Allgemeinen Wesentlichen", "in": "Folge", "nach": "wie Hause",
        "ohne": "weiteres Weiteres", "unter": "anderem Umständen", "von": "vornherein",
        "vor": "allem kurzem Kurzem Ort", "zu": "Hause Recht Unrecht",
        "zum": "Beispiel Teil einen anderen Glück",
    }.items()
}  # fmt: skip
# Nouns that form a complex preposition or a fixed adverbial: "im Rahmen", "nach Angaben".
FORMULAS = {
    word: split_words(nouns)
    for word, nouns in {
        "an": "Stelle Rand Rande Seite Spitze",
        "auf": """Grund Basis Grundlage Weise Art Fall Anfrage Nachfrage Ebene Kosten Wunsch Seite
            Seiten Dauer Blick Sicht Antrag Initiative Pressekonferenz""",
        "aus": "Sicht Grund Gründen Angst Sorge Anlass Perspektive Protest",
        "bei": "Bedarf Pressekonferenz",
        "für": "Fall",
        "in": """Rahmen Zuge Fall Falle Fällen Vergleich Gegensatz Zusammenhang Hinblick Bezug Sinne
            Laufe Verlauf Regel Grunde Prinzip Schnitt Durchschnitt Höhe Form Sachen Namen Auftrag
            Gegenzug Gegenteil Vorfeld Anschluss Weise Maße Umfang Kampf Interview Gespräch Tat
            Hinsicht Bereich Richtung Nähe Mitteilung Wahrheit Wirklichkeit Linie Voraus""",
        "mit": "Blick Hilfe Ausnahme Verweis Hinweis Abstand Sicherheit Worten Begründung Ziel",
        "nach": """Angaben Ansicht Meinung Informationen Einschätzung Auffassung Worten Aussage
            Aussagen Darstellung Berichten Medienberichten Erkenntnissen Schätzungen Auskunft""",
        "unter": "Berufung Bedingungen Umständen Auflagen Motto Voraussetzungen Leitung",
        "von": "Seiten",
        "vor": "Hintergrund",
        "zu": "Mal Vergleich Verfügung Lasten Gunsten Fuß",
    }.items()
}
# Compounds match by their last part: "Freitagabend", "Vorjahr".
TIME_NOUN = re.compile(
    r"(?:(?<!r)tag|(?:donners|vor|feier)tag|mittwoch|woche|wochenende|monat|jahr|jahrzehnt"
    r"|jahrhundert|stunde|minute|sekunde|morgen|abend|nacht|zeit|zeitpunkt|zeitraum|quartal|saison"
    r"|januar|jänner|februar|märz|april|juni|juli|august|september|oktober|november|dezember"
    r"|frühling|sommer|herbst|winter|ostern|pfingsten|weihnachten|silvester|beginn|anfang|moment|augenblick"
    r"|^(?:mai|uhr|ende|mitte|mal|zukunft|vergangenheit|weile))(?:e|en|n|s|es)?$"
)
PLACE_NOUN = re.compile(
    r"(?:land|länder|stadt|städte|dorf|region|kreis|bezirk|provinz|gebiet|gemeinde|viertel|insel"
    r"|straße|platz|haus|häuser|wohnung|raum|räume|zimmer|halle|saal|gebäude|hof|hafen|schule|heim"
    r"|klinik|kliniken|norden|süden|osten|westen|küste|^(?:ort|welt|internet|netz))(?:e|en|n|s)?$"
)
# Deverbal nouns, which express time or purpose after "bei", "nach" and "zu".
EVENT_NOUN = re.compile(r"(?:ung|ion|nahme|gabe)(?:en|n)?$")
QUANTIFIERS = split_words("viel mehr wenig weniger etwas nichts genug was einiges bisschen")
MEASURE_NOUNS = split_words(
    """Prozent Prozentpunkte Euro Dollar Cent Franken Pfund Million Millionen Milliarde Milliarden
    Meter Metern Kilometer Kilometern Zentimeter Grad Hälfte Drittel Viertel"""
)

QUESTION_TAGS = split_words("PWS PWAT PWAV")
QUOTATION_MARKS = frozenset("\"„“”»«‚‘’'›‹")
# The subject that makes an object pronoun of the first or second person reflexive.
REFLEXIVE_SUBJECTS = {
    "mich": "ich", "mir": "ich", "dich": "du", "dir": "du", "uns": "wir", "euch": "ihr",
}  # fmt: skip
