"""The one route: source, schema, encoder, rows, reduced model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from stewart_widgets.formatting.numbers import listed
from stewart_widgets.inputs import merging
from stewart_widgets.inputs.absorbing import Absorbed
from stewart_widgets.inputs.assembled import Assembled, ByPosition, TermStructure
from stewart_widgets.inputs.encoding import Encoder
from stewart_widgets.inputs.plan import NeedsAllRowsError, Plan
from stewart_widgets.inputs.provenance import Provenance
from stewart_widgets.inputs.record import Record
from stewart_widgets.inputs.rows import READ_ONCE, LabelledRows, RowStore
from stewart_widgets.inputs.schema import Profile, judgements
from stewart_widgets.inputs.sources import fitted, printed, vectors
from stewart_widgets.inputs.sources.blocks import Blocks, blocks_of
from stewart_widgets.inputs.sources.tables import RawRows
from stewart_widgets.inputs.spec import Spec
from stewart_widgets.inputs.values import level_key
from stewart_widgets.numerics.arrays import Floats
from stewart_widgets.numerics.reduction import Reduction, reduce_rows

MOST_FACTORS_SPELT_OUT = 3


def assemble(data: Any, spec: Spec, *, by_label: bool = True) -> Assembled:
    """If not `by_label`, the data's index is not the user's, so values go by position."""
    if fitted.is_fitted(data):
        spec.refuse_any("A fitted result")
        return fitted.assemble_result(data, _at_once)
    if blocks := blocks_of(data):
        try:
            return _block_by_block(blocks, spec)
        except NeedsAllRowsError:
            if not (blocks.file and blocks.file.fits_in_memory):
                raise
        return _at_once(*spec.plan(RawRows.of(blocks.file.whole()), by_label=False))
    printed.refuse_as_data(raw := RawRows.of(data))
    return _at_once(*spec.plan(raw, by_label and vectors.has_index(data)))


def _at_once(plan: Plan, raw: RawRows) -> Assembled:
    profiles = {name: Profile.of(raw, name) for name in plan.variables}
    encoder = Encoder.of(plan, {name: each.settled(name) for name, each in profiles.items()}, raw)
    encoder.require_predictors()
    for trusting in (True, False):
        evaluated = encoder.evaluate(raw, trusting=trusting)
        if not evaluated.terms:
            raise (encoder.plan.record + evaluated.record).no_rows_left()
        coded = encoder.coded(evaluated.bases, len(raw))
        rows = coded.rows(evaluated)
        reduction = Absorbed.of(rows, coded.names) if rows.effects else reduce_rows(rows.rows)
        if isinstance(reduction, Absorbed) or reduction.finite:
            break
    else:
        raise rows.not_finite(coded.names)
    # Holding the frame makes pandas copy it before an edit, and so the rows stay as they were.
    is_private = not rows.rows.are_borrowed
    store = RowStore(partial(_held, rows, None if is_private else raw.table), "", is_private)
    record = evaluated.record + _remarks(coded, profiles, raw.labels.provenance)
    return _assembled(coded, raw, reduction, record, store, rows.rows.examples())


def _held(rows: LabelledRows, _: Any) -> Iterator[LabelledRows]:
    yield rows


def _block_by_block(blocks: Blocks, spec: Spec) -> Assembled:
    for role in spec.given_as_values:
        raise NeedsAllRowsError(
            f"With data in chunks, {role}= must be the name of a column, not its values."
        )
    with blocks.begin() as (head, fold):
        plan, first = spec.plan(head[0])
        plan.require_blockwise(
            blocks.repeatable and not (blocks.file and blocks.file.fits_in_memory)
        )
        tally = fold(partial(merging.tally, plan, merging.forecast(plan, head)))
    schema = {name: each.settled(name) for name, each in tally.profiles.items()}
    encoder = Encoder.of(plan, schema, first)
    encoder.require_predictors()
    blocks = blocks.with_text(encoder.worded)
    merged = tally.under(encoder, blocks)
    if merged.indicators is None:
        raise (encoder.plan.record + merged.record).no_rows_left()
    coded = encoder.coded(merged.indicators.bases)
    reduction, examples = merged.indicators.in_columns_of(coded)
    store = RowStore(partial(_encoded, coded, blocks) if blocks.repeatable else None, READ_ONCE)
    record = merged.record + _remarks(coded, tally.profiles, tally.provenance)
    return _assembled(coded, first, reduction, record, store, examples)


def _encoded(encoder: Encoder, blocks: Blocks) -> Iterator[LabelledRows]:
    for raw in blocks:
        if (evaluated := encoder.evaluate(raw)).terms:
            yield encoder.rows(evaluated)


def _remarks(encoder: Encoder, profiles: Mapping[str, Profile], origin: Provenance) -> Record:
    """What the file's reader and the schema decided, as far as this model is concerned."""
    read = dict.fromkeys(
        name for each in encoder.plan.expressions for name in each.columns.values()
    )
    of_columns = (note for name in read for note in origin.column_notes.get(name, ()))
    return Record(remarks=(*origin.notes, *of_columns, *judgements(profiles, encoder.schema)))


def _lost_levels(encoder: Encoder, record: Record) -> Record:
    """The model says nothing of a level whose every row was dropped."""
    kept = dict(pair for coding in encoder.codings for pair in coding.levels)
    lost = {
        text: sorted(record.levels.get(text, frozenset()) - {*map(level_key, levels)})
        for text, levels in kept.items()
    }
    lost = {text: own for text, own in lost.items() if own}
    if len(lost) > MOST_FACTORS_SPELT_OUT:
        counts = [f"{text} ({len(own)})" for text, own in lost.items()]
        return Record(remarks=(f"No row is left of some levels of {listed(counts, 20)}.",))
    said = (
        f"In {text}, no row of {listed([*map(repr, own)])} is left." for text, own in lost.items()
    )
    return Record(remarks=tuple(said))


def _assembled(
    encoder: Encoder,
    first: RawRows,
    reduction: Reduction | Absorbed,
    record: Record,
    rows: RowStore,
    examples: Floats,
) -> Assembled:
    coded = list(zip(encoder.plan.formula.terms, encoder.codings, strict=False))
    structure = {
        term.name: TermStructure(
            tuple(each.text for each in term.factors),
            tuple(text for text, _ in coding.levels),
            tuple(term.variables),
            tuple(tuple(map(str, levels)) for _, levels in coding.levels),
        )
        for term, coding in coded
    }
    variables = dict.fromkeys(name for each in structure.values() for name in each.variables)
    return Assembled(
        encoder,
        reduction.total if isinstance(reduction, Absorbed) else reduction,
        [term.name for term, coding in coded for _ in coding.names],
        structure,
        replace(record + _lost_levels(encoder, record), levels={}) + encoder.plan.record,
        first.note,
        rows,
        examples,
        ByPosition(first.names, [*variables], first.are_named),
        reduction if isinstance(reduction, Absorbed) else None,
    )
