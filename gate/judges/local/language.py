"""Telling English, the only language that the model was trained on, from the rest."""

import regex

from gate.judges.local.model import EntailmentModel
from gate.judges.local.sentences import sentences
from gate.judges.local.terms import FUNCTION_WORDS, word_set
from gate.judges.question import NoVerdict
from gate.text import clip

# The commonest words of the larger languages that use the Latin alphabet, less those that English shares.
_FOREIGN = word_set(
    """der die das den haben wie und ist nicht ein eine einen sie ich wir mit von für auf dem zu im sind
    wird werden kann können ihre ihr nach oder bei ja nein le les des du est et une vous nous dans pas avec
    sur sont votre vos au aux ce qui que il oui el los las es una por para del se su sus puede está de la en
    un sí di che è della sono gli não uma são em você os um het een van niet zijn je voor uw och är att det
    inte på av og ikke er til nie jest się na ve bir için bu yang dan untuk adalah dengan tidak dalam și
    este în ei ovat và của là không"""
)
_ALSO_FOREIGN = word_set(
    "a an in i is am as so was no me do to on all also will per d s t m re ve ll her for of"
)
_ENGLISH = FUNCTION_WORDS - _ALSO_FOREIGN
_NOT_PROSE = regex.compile(r"```.*?```|`[^`\n]*`|(?<!\S)[!-~]*[/@_=\\][!-~]*", regex.DOTALL)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{1,2}")


def is_foreign(text: str, model: EntailmentModel) -> bool:
    prose = _UNSPACED.sub(r" \g<0> ", _NOT_PROSE.sub(" ", text))
    found = regex.findall(r"[\p{L}\p{M}]+", prose)
    other_script = sum(not regex.search(r"\p{Latin}|^\p{Greek}$", word) for word in found)
    if other_script > len(found) / 2:
        return True
    # Names are the same in any language, so capitalised words say nothing unless they open the text.
    common = [word.lower() for index, word in enumerate(found) if word.islower() or index == 0]
    english = sum(word in _ENGLISH for word in common)
    foreign = sum(word in _FOREIGN for word in common)
    if english > foreign / 2:
        return False
    # The model's vocabulary has a single token for nearly every English word.
    # A list of rare nouns has none either, so words before a comma are left out.
    running = regex.findall(r"\b\p{Ll}{3,}+\b(?!,)", prose)
    lower = [word for word in running if word not in _FOREIGN][:200]
    unknown = sum(len(model.tokens(word)) > 1 for word in lower)
    signs = foreign + unknown + other_script
    return signs >= 3 and signs >= len(common) / 2 and len(common) >= len(found) / 3


def require_english_answer(question: str, output: str, model: EntailmentModel) -> None:
    require_english("the answer", output, model)
    require_english("the exchange", f"{question}\n{output}", model)
    for sentence in sentences(output):
        # Short sentences, formulas and code give too little to go on.
        if len(sentence.split()) >= 6 and not regex.search(r"[=<>{};]", sentence):
            require_english("part of the answer", sentence, model)


def require_english(what: str, text: str, model: EntailmentModel) -> None:
    if is_foreign(text, model):
        raise NoVerdict(
            f"The local judge reads only English, and {what} is in another language: “{clip(text, 80)}”. "
            "Use an API judge for this case."
        )
