"""`keywords`."""

from collections.abc import Sequence
from pathlib import Path

import click

from nlg_plugin.cli import options
from nlg_plugin.english.user_text import storable
from nlg_plugin.errors import NlgError
from nlg_plugin.models.keywords.composition import BEAM, compose, in_order
from nlg_plugin.models.keywords.sentence import Sentence
from nlg_plugin.models.keywords.tagger import template_like
from nlg_plugin.models.keywords.template import NAME_TAGS, PosTemplate
from nlg_plugin.models.keywords.vocabulary import Keyword


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--pos", metavar="TAGS", help='Penn Treebank tags, such as "DT JJ NN VBD .".')
@click.option("--like", metavar="SENTENCE", help="A sentence of the wanted shape.")
@options.beam
@options.models
@options.device
@click.option("--explain", is_flag=True, help="Show λ and the attended keyword for each word.")
@options.as_json
def keywords(
    words: tuple[str, ...],
    pos: str | None,
    like: str | None,
    beam: int | None,
    models: Path | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Make a sentence from keywords, in any order, and a POS template."""
    from nlg_plugin.assembly import load_keyword_model

    if (pos is None) == (like is None):
        raise NlgError('pass one of --pos "DT JJ NN VBD ." and --like "An example sentence."')
    template = template_like(storable(like)) if like else PosTemplate.parse(pos or "")
    model = load_keyword_model(models)
    texts = filter(None, (storable(word).strip() for word in words))
    given = in_order(map(model.vocabulary.keyword, texts))
    names = sum(keyword.tag in NAME_TAGS for keyword in given)
    lacks_names = names < sum(tag in NAME_TAGS for tag in template.tags)
    shape = template.with_names_joined() if lacks_names else template
    if not (found := compose(model, given, shape, beam or BEAM)):
        raise NlgError(f"no sentence fits the template {template}; give a keyword for each noun")
    sentence = found[0]
    if unsaid := [k.text for at, k in enumerate(given) if at not in sentence.said()]:
        click.echo(f"Left out: {', '.join(unsaid)}", err=True)
    rows = _explanation(sentence, given)
    if as_json:
        details = {"words": rows} if explain else {}
        options.echo_json({"text": str(sentence), "template": str(template), **details})
        return
    if explain:
        width = max(len(token) for token in ("word", *sentence.tokens()))
        click.echo(f"{'word':{width}}  tag    λ     attends to")
        for row in rows:
            attended = f"{row['keyword']} ({row['attention']:.2f})"
            click.echo(f"{row['word']:{width}}  {row['tag']:5}  {row['lambda']:.2f}  {attended}")
        click.echo()
    click.echo(sentence)


def _explanation(sentence: Sentence, given: Sequence[Keyword]) -> list[dict[str, str | float]]:
    return [
        {
            "word": token,
            "tag": word.tag,
            "lambda": round(word.gate, 3),
            "keyword": given[word.attended].text,
            "attention": round(word.attention, 3),
        }
        for token, word in zip(sentence.tokens(), sentence.words, strict=True)
    ]
