"""The manuscript put together: its tables and figures first, so that the text can cite their numbers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from regdesk.analysis.study import Study
from regdesk.document.blocks import Block, Division, Heading, Section
from regdesk.document.captions import GAP, Caption, captions_of, chapters
from regdesk.document.figure import Figure
from regdesk.document.table import Table
from regdesk.document.text import Text, plain, rich
from regdesk.i18n import N_, _, pgettext
from regdesk.project.specification import Model, Project
from regdesk.report import names, placement
from regdesk.report.entries import Entry, Place, Subject
from regdesk.report.lists import enumeration
from regdesk.report.manuscript import flow, methods, numbering, outline
from regdesk.report.manuscript.exhibits import FLOW
from regdesk.report.manuscript.spacing import closed_up
from regdesk.report.model.account import Account, titled
from regdesk.report.placement import Placed

# It is written from the other sections, and so has nothing to build by itself.
TEXT = Entry("text", N_("Methods and results"), Place.MANUSCRIPT, lambda subject: ())
# Their titles say whose they are.
_SELF_NAMING = ("univariable", "models", "compared")


@dataclass(frozen=True)
class PlacedSection:
    """The blocks of one section, for one model."""

    entry: Entry
    model: Model
    blocks: list[Placed]


def reported(study: Study) -> Study:
    """The study on the report's cases: with a table of models one set, lest a variable have two P values."""
    return study if "models" in study.project.report.omitted else study.on_shared_rows


def sections(whole: Study, entries: Sequence[Entry]) -> Iterator[Section]:
    """The text, its tables and figures, and those of them that the user has moved to the appendix."""
    study = reported(whole)
    project = study.project
    wanted = [entry for entry in entries if placement.has_any_in_manuscript(entry, project.report)]
    parts = list(placed_sections(study, wanted))
    exhibits = [
        section
        for in_manuscript in (True, False)
        for part in parts
        if (section := _section(project, part, in_manuscript)).blocks
    ]
    if TEXT.key in project.report.omitted:
        return iter(exhibits)
    captions, shared = captions_of(exhibits), _shared(study)
    accounts = []
    for model in project.detailed_models:
        citations = {
            part.entry.key: [_citation(each.block, captions) for each in part.blocks]
            for part in parts
            if part.model == model or part.entry.key in shared
        }
        unshared = whole.analysis(model)
        accounts.append(
            Account(study, model, citations, None if unshared is study.analysis(model) else unshared)
        )
    results = list(outline.subsections(accounts, FLOW.key in shared))
    results.append(_uncited(results, captions))
    text = (
        Section(TEXT.key, _("Statistical methods"), outline.paragraphs(methods.paragraphs(accounts))),
        Section(TEXT.key, _("Results"), tuple(outline.numbered(results))),
    )
    return numbering.in_order_of_citation(text if names.is_english() else [*map(closed_up, text)], exhibits)


def on_screen(parts: Sequence[Section]) -> Iterator[Block]:
    """The manuscript as one page, whose captions have the numbers that the text cites."""
    captions = captions_of(parts)
    for chapter in chapters(parts):
        if chapter.opens:
            yield Heading(chapter.opens)
        yield Heading(f"{chapter.number}{GAP}{chapter.title}", minor=not chapter.number.isdecimal())
        for block in chapter.blocks:
            yield replace(block, title=captions[block].text) if isinstance(block, Table | Figure) else block


def placed_sections(study: Study, entries: Sequence[Entry]) -> Iterator[PlacedSection]:
    """Each model's sections among these that are ticked and apply, with no figure twice."""
    project, shared = study.project, _shared(study)
    ticked = FLOW, *(entry for entry in entries if entry.key not in project.report.omitted)
    for model in project.detailed_models:
        subject, shown = Subject(project, model, study.analysis(model), study), set[str]()
        for entry in ticked:
            wanted = entry.key not in shared or model == project.described_model
            if not (wanted and entry.applies(project, model)):
                continue
            blocks = placement.placed(entry, entry.blocks(subject), project.report)
            blocks = [each for each in blocks if not repeats(each.block, shown)]
            shown |= {str(each.block.title) for each in blocks if isinstance(each.block, Figure)}
            if len(project.detailed_models) > 1 and entry.key not in (*shared, *_SELF_NAMING):
                blocks = [replace(each, block=_named(each.block, project.name_of(model))) for each in blocks]
            yield PlacedSection(entry, model, blocks)


def repeats(block: Block, figures: Collection[str]) -> bool:
    """Whether it is one of the figures with these titles."""
    return isinstance(block, Figure) and str(block.title) in figures


def _section(project: Project, part: PlacedSection, in_manuscript: bool) -> Section:
    """Its blocks on one side. Those that are usually in the appendix, and stay, are left to that."""
    entry = part.entry
    wanted = in_manuscript or placement.is_usually_in_manuscript(entry)
    blocks = tuple(each.block for each in part.blocks if wanted and each.in_manuscript is in_manuscript)
    division = Division.EXHIBIT if in_manuscript else Division.APPENDIX
    return Section(entry.key, titled(project, part.model, _(entry.title)), blocks, division)


def _citation(block: Block, captions: dict[Table | Figure, Caption]) -> Text:
    return captions[block].citation if isinstance(block, Table | Figure) and block in captions else ""


def _shared(study: Study) -> tuple[str, ...]:
    """The exhibits that hold for every model, which stand once."""
    flows = {str(flow.sentence(study.analysis(model), "")) for model in study.project.detailed_models}
    rows = {study.analysis(model).use.rows.tobytes() for model in study.project.detailed_models}
    return (FLOW.key, "sets", "describe") if len(flows) == len(rows) == 1 else ("sets", "describe")


def _named(block: Block, model: str) -> Block:
    if isinstance(block, Table | Figure):
        return replace(block, title=rich(_("{name}: {text}"), name=model, text=block.title))
    return block


def _uncited(
    results: Sequence[outline.Subsection], captions: dict[Table | Figure, Caption]
) -> outline.Subsection:
    """A sentence on the exhibits that no other cites, since a journal prints none uncited."""
    cited = numbering.cited_anchors([block for each in results for block in each.blocks])
    rest = [
        rich(_("{name} ({figures})"), name=each.citation, figures=names.mid_sentence(plain(each.title)))
        for each in captions.values()
        if each.anchor not in cited
    ]
    said = rich(_("Further results are in {citations}."), citations=enumeration(rest)) if rest else ""
    return outline.Subsection(pgettext("subheading", "Further results"), outline.paragraphs([[said]]))
