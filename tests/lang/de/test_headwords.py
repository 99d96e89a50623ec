import pytest

from stream.lang.de.headwords import lemmatize_adjective, lemmatize_noun, lemmatize_verb

VERBS = {
    "VVFIN": """Hilfst=helfen lässt=lassen zulässt=zulassen kümmert=kümmern wartet=warten
        wartete=warten warte=warten sparte=sparen behaupten=behaupten spiegelten=spiegeln
        öffnete=öffnen entwickle=entwickeln feiert=feiern reist=reisen kommst=kommen
        hältst=halten freust=freuen
        gelingt=gelingen gewinnt=gewinnen generiert=generieren vermisst=vermissen führen=führen
        belegen=belegen gäbe=geben gibt's=geben vorhat=vorhaben gehört=gehören gefällt=gefallen""",
    "VVPP": """teilgenommen=teilnehmen angekündigt=ankündigen verbunden=verbinden gehört=hören
        genehmigt=genehmigen sichergestellt=sicherstellen angepasst=anpassen geerntet=ernten
        abgestattet=abstatten gestattet=gestatten""",
    "VVIZU": "abzusagen=absagen hinzuweisen=hinweisen hinzuzufügen=hinzufügen",
    "VVINF": "hinzufügen=hinzufügen bevorzugen=bevorzugen gefallen=gefallen",
}


@pytest.mark.parametrize("tag", VERBS)
def test_verb_forms_give_their_infinitive(tag):
    expected = dict(pair.split("=") for pair in VERBS[tag].split())
    assert {form: lemmatize_verb(form, tag) for form in expected} == expected


@pytest.mark.parametrize("form", ["Covid-19", "ungefragt", "notgelandet", "blöd", "en" * 10_000])
def test_a_non_verb_has_no_headword(form):
    assert lemmatize_verb(form, "VVPP") is None


@pytest.mark.parametrize(
    ("form", "guess", "morph", "headword"),
    [
        ("Grenzen", "Grenz", "Gender=Fem|Number=Plur", "Grenze"),
        ("Fallzahlen", "Fallzahle", "Gender=Fem|Number=Plur", "Fallzahl"),
        ("Kundinnen", "Kundinn", "Gender=Fem|Number=Plur", "Kundin"),
        ("Beschränkungen", "Beschränkungen", "", "Beschränkung"),
        ("Supermärkte", "Supermärkt", "Gender=Masc|Number=Plur", "Supermarkt"),
        ("Messgeräte", "Messgerat", "Gender=Neut|Number=Plur", "Messgerät"),
        ("Beschlüsse", "Beschluß", "Gender=Masc|Number=Plur", "Beschluss"),
        ("Vertrauen", "vertrauen", "Gender=Neut|Number=Sing", "Vertrauen"),
        ("Antrags", "Antrag", "Case=Gen|Gender=Masc|Number=Sing", "Antrag"),
        ("Impfzentren", "Impfzentr", "Gender=Neut|Number=Plur", "Impfzentrum"),
        ("Rotavirus", "Rotaviru", "Gender=Neut|Number=Sing", "Rotavirus"),
        ("Patienten", "Patiente", "Gender=Fem|Number=Plur", "Patient"),
        ("Kindergärten", "Kindergärt", "Gender=Masc|Number=Plur", "Kindergarten"),
        ("Lieferketten", "Lieferkett", "Case=Acc|Gender=Masc|Number=Plur", "Lieferkette"),
        ("Mitmenschen", "Mitmensch", "Case=Acc|Gender=Masc|Number=Plur", "Mitmensch"),
        ("Apotheken", "Apothek", "Gender=Fem|Number=Plur", "Apotheke"),
        ("Stäbchen", "Stäbch", "Gender=Neut|Number=Plur", "Stäbchen"),
        ("Updates", "Updat", "Gender=Neut|Number=Plur", "Update"),
        ("Reisende", "Reisend", "Gender=Masc|Number=Plur", None),
        ("Algorithmen", "Algorithm", "Gender=Masc|Number=Plur", None),
        ("Hinweise", "Hinweise", "Gender=Masc|Number=Plur", None),
        ("Betroffenen", "betroffener", "Number=Plur", None),
        ("ZEIT", "ZEIT", "Gender=Fem|Number=Sing", None),
    ],
)
def test_a_nouns_lemma_is_repaired_or_dropped(form, guess, morph, headword):
    assert lemmatize_noun(form, guess, morph) == headword


@pytest.mark.parametrize(
    ("form", "guess", "headword"),
    [
        ("zuständigen", "zuständigen", "zuständig"),
        ("besseres", "bess", "gut"),
        ("flexibles", "flexibl", "flexibel"),
        ("stärksten", "stark", "stark"),
        ("sogenannten", "sogenannter", None),
        ("20.", "20.", None),
    ],
)
def test_an_adjectives_lemma_is_repaired_or_dropped(form, guess, headword):
    assert lemmatize_adjective(form, "ADJA", guess) == headword
