"""Columns that name or count the rows, and so are never predictors unless the user asks."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from regdesk.data.codebook import bare_name
from regdesk.data.dataset import Column, Dataset, Kind

# A few repeats, such as two patients of one name, do not make an identifier a variable.
_NEARLY_ALL = 0.8
# With fewer values, "patient" may tell patients from controls, and "subject" one course from another.
_FEWEST_SUBJECTS = 6
_MOST_LISTED = 20

_SUBJECT = r"patient|subject|participant|respondent|subj"
_UNIT = rf"({_SUBJECT}|person|case|record|sample|student|serial|study|row|obs|observation|hospital|pat|pt)"
_ID = re.compile(
    rf"(.* )?(id|identifier|mrn)( .*)?|{_UNIT} ?(id|no|nr|num|number|code)|seqn|[pus]id|u?subjid|rownames|"
    r".*([编編序学學工卡证證案历歷例诊診院本记記水验驗者][号號]|[编編][码碼]).*"
)
_SUBJECT_NAME = re.compile(rf"{_SUBJECT}|患者|病人|受试者")
_PERSON = (
    rf"({_SUBJECT}|person|individual|case|student|pat|pt|sub|child|infant|mother|woman|volunteer|donor|client"
    r"|user|animal|mouse|rat|dog|pig|rabbit)s?"
)
# Of the IDs, those of a person or an animal, and not of a sample, a visit or a centre.
_SUBJECT_ID = re.compile(
    r"((unique|study|record) )?(id|identifier)( (no|nr|num|number|code|[号號]))?|"
    rf"(.* )?{_PERSON} ?(id|identifier|no|nr|num|number|code)|id {_PERSON}|"
    r"(hospital|record|study) ?(no|number)|(.* )?mrn|seqn|[pus]id|u?subjid|"
    r"(患者|病人|病例|受[试試]者|.*[对對]象|[个個][体體]|研究|[学學]生|[儿兒]童|[动動]物|[大小]鼠)?"
    r" ?(id( [号號])?|[编編][号號码碼])|"
    r".*(患者|受[试試]者|住院|[门門][诊診]|病[案历歷例]|身份[证證]|登[记記]|[学學工卡])[号號][码碼]?"
)
_PERSONAL_NAME = re.compile(
    r"((patient|pt|subject|participant|first|last|full|given|family|sur) ?)?names?|.*姓名|名字"
)
_PERSONAL_DETAIL = re.compile(
    r"(.* )?((tele)?phone|tel|mobile|e ?mail|address|post ?code|zip( ?code)?|ssn|passport)( (no|number))?"
    r"|initials|dob|birth ?(date|day)|date of birth|.*([电電][话話]|手[机機][号號]|[住地]址|邮箱|出生日期)"
)
# What is measured repeatedly, or what subjects come in.
_CLUSTER_NAME = re.compile(
    rf"{_PERSON}|name|tree|plant|chick|litter|family|household|pair|cluster|姓名|患者|病人|受试者|家庭"
)
# These also name measurements, such as a number of tumours or nitric oxide.
_PERHAPS_ID = re.compile(rf"{_UNIT}|no|nr|num|number|index|seq|#|[号號][码碼]?")
# What pandas and R's readers call a column whose header is blank.
_STAND_IN = re.compile(r"Unnamed: \d+(\.\d+)?|\.\.\.\d+")


def is_identifier(column: Column, data: Dataset) -> bool:
    """A column named like an ID, a row counter with no name, or text that differs in nearly every row."""
    present = data.cases_in(column)
    if column.kind is Kind.DATE or present < 3 or (column.kind is Kind.NUMERIC and column.shown_unit):
        return False
    name, unnamed = name_words(column.name), _is_unnamed(column, data)
    if column.kind is Kind.FACTOR:
        distinct = len(column.factor.levels)
    elif unnamed or any(pattern.fullmatch(name) for pattern in (_ID, _SUBJECT_NAME, _PERHAPS_ID)):
        values = column.values[~np.isnan(column.values)]
        distinct = len(np.unique(values)) if (values % 1 == 0).all() else 0
        if unnamed:
            # Row numbers that lead the table stay so when the rows were sorted or shuffled.
            return distinct == present and (column is data.columns[0] or bool((np.diff(values) > 0).all()))
    else:
        return False
    if _ID.fullmatch(name):
        return distinct > 2
    return distinct > _NEARLY_ALL * present or bool(
        _SUBJECT_NAME.fullmatch(name) and distinct >= _FEWEST_SUBJECTS
    )


def is_private(column: Column, data: Dataset) -> bool:
    """Whether its levels may be patients' names or record numbers, which do not belong in a report."""
    if column.kind is not Kind.FACTOR:
        return False
    return bool(_PERSONAL_NAME.fullmatch(name_words(column.name))) or is_identifier(column, data)


def is_identifying(column: Column, data: Dataset) -> bool:
    """Whether one of its values, quoted by itself, may point to a person."""
    if _PERSONAL_DETAIL.fullmatch(name_words(column.name)) or is_private(column, data):
        return True
    if column.kind is Kind.FACTOR and len(column.factor.levels) > _MOST_LISTED:
        return True
    named = may_name_clusters(column, data) or _names_subjects(column)
    # Under such a name as case or mother, a column may also hold yes and no, or a measurement.
    return named and not (column.values % 1 > 0).any() and len(column.factor.levels) != 2


def holds_names(column: Column) -> bool:
    """Whether a message should refrain from listing its levels."""
    return len(column.factor.levels) > _MOST_LISTED or is_identifying(column, Dataset((column,)))


def subject_names(data: Dataset) -> list[str]:
    """The columns that are named like a subject's ID, whatever they hold."""
    return [column.name for column in data.columns if _names_subjects(column)]


def _names_subjects(column: Column) -> bool:
    return any(pattern.fullmatch(name_words(column.name)) for pattern in (_SUBJECT_ID, _SUBJECT_NAME))


def may_name_clusters(column: Column, data: Dataset) -> bool:
    """An identifier, or a column with a name such as `rat` or `family`."""
    return bool(_CLUSTER_NAME.fullmatch(name_words(column.name))) or is_identifier(column, data)


def _is_unnamed(column: Column, data: Dataset) -> bool:
    given = (str(note.values.get("column")) for note in data.source.notes if note.code == "unnamed")
    blank = re.match(r"V\d", column.name) and any(column.name in names.split("\n") for names in given)
    return bool(blank or _STAND_IN.fullmatch(column.name))


@lru_cache(maxsize=10_000)
def name_words(name: str) -> str:
    """A name's words, without codes or a unit. `PatientID`, `patient_id` and `患者ID` all end in `id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", bare_name(name)))
    return " ".join(re.findall(r"[a-z]+|[^\W_a-z]+|#", spaced.casefold()))
