"""SQL that parses the text cells of a crime file.

Each expression tries one cheap reading, settled per file, and does the thorough one only where that fails:
trying every format on every row makes a build several times slower. A cell that has no reading raises.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Literal

from dagster_project.core.sql import literal
from dagster_project.sources.formats.numbers import MISSING_WORDS

DateOrder = Literal["month_first", "day_first"]
Period = Literal["day", "month", "year"]

BAD_CELL = re.compile(r"bad cell\|(\d+)\|(\w+)\|(.*)", re.DOTALL)
DAY_AND_MONTH = r"^\s*(\d{1,2})[-./](\d{1,2})[-./]\d{2}"

_TIMES = (" %I:%M:%S %p", " %H:%M", "", " %H:%M:%S", " %I:%M %p", " %H:%M:%S.%f")
_SPELLED_DATES = ("%Y %b %d", "%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_MONTHS = ("%Y-%m", "%Y/%m", "%YM%m", "%Y%m", "%m/%Y", "%m.%Y", "%m-%Y", "%Y %b", "%Y %B")
_SPELLED_MONTHS = tuple(name + mark + year for year in ("%y", "%Y") for name in ("%b", "%B") for mark in "- ")
_MONTH = r"\d{4}[-/M]\d\d?|(19|20)\d{4}|\d\d?[-/.]\d{4}|\d{4} [A-Z]{3,9}|[A-Z]{3,9}[- ](\d\d){1,2}"
_YEAR = r"[12][,.]?\d{3}([.,]0+)?"
_SMALL = r"(\d{1,2})(?:[.,]0+)?"
_EPOCH = r"(-?\d{11,13}|\d{10})(?:\.0)?"
_OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$"
_NUMBER = r"(-?\d+(?:\.\d+)?)"
_WITHHELD = ("REDACTED", "UNKNOWN", "#VALUE!", "#REF!", "#DIV/0!")


def _tidy(column: str) -> str:
    return f"upper(trim({column}, ' ' || chr(9) || chr(160) || chr(0)))"


def _failure(column: str) -> str:
    return f"error('bad cell|' || line || '|{column}|' || coalesce({column}, ''))"


def _or_else(cheap: str, column: str, thorough: str) -> str:
    """`thorough` is written in terms of `t`, the tidied text."""
    words = ", ".join(map(literal, MISSING_WORDS + _WITHHELD))
    reading = f"list_transform([{_tidy(column)}], lambda t: {thorough})[1]"
    return (
        f"coalesce({cheap}, case when {column} is null then null when {_tidy(column)} in ({words}) then null "
        f"else coalesce({reading}, {_failure(column)}) end)"
    )


def identifier(column: str) -> str:
    """One spelling of a number, so that an extract saved by Excel or pandas overlaps with its original."""
    thorough = r"""case
        when regexp_full_match(t, '\d{1,3}([,. \x{a0}\x{202f}]\d{3})+') then regexp_replace(t, '\D', '', 'g')
        when regexp_full_match(t, '\d+([.,]0+)?') then regexp_extract(t, '^0*(\d+)', 1)
        when not regexp_full_match(t, '\d([.,]\d+)?E\+\d\d') then t
        when strpos(t, 'E') - 3 >= try_cast(right(t, 2) as int) then try_cast(replace(t, ',', '.') as hugeint)::varchar
    end"""
    return _or_else(
        f"case when regexp_full_match({column}, '[1-9][0-9A-Z_]*') then {column} end", column, thorough
    )


def count(column: str, sample: Sequence[str], separator: str | None) -> str:
    """A whole number. An empty cell is refused, since publishers mean either none or withheld by it."""
    has_decimals = all(re.fullmatch(r"\d+[.,]000", text) for text in sample)
    marks = " '\xa0\u202f" + ("" if has_decimals else ",." if separator == ";" else ",")
    grouped = literal(rf"[1-9]\d{{0,2}}([{marks}]\d{{3}})+")
    thorough = rf"""try_cast(case
        when regexp_full_match(t, {grouped}) then regexp_replace(t, '\D', '', 'g')
        when regexp_full_match(t, '\d(\.\d+)?E\+0\d') and try_cast(t as double) % 1 = 0 then t
        else regexp_extract(t, '^(\d+)([.,]0+)?$', 1)
    end as int)"""
    return f"coalesce({_or_else('null::int', column, thorough)}, {_failure(column)})::bigint"


def coordinate(column: str) -> str:
    signed = r"regexp_replace(translate(t, '−–', '--'), '^\((.*)\)$|^(.*)-$', '-\1\2')"
    return _or_else(
        f"try_cast({column} as double)", column, f"try_cast(replace({signed}, ',', '.') as double)"
    )


def coordinate_of_point(column: str, axis: str) -> str:
    """From `POINT (x y)`, from `(latitude, longitude)`, or from an object as Socrata writes it."""
    x_first = 1 if axis == "longitude" else 2
    patterns = [
        (rf"{_NUMBER} +{_NUMBER} *\)", x_first),
        (rf"COORDINATES\W*\[{_NUMBER}, *{_NUMBER}", x_first),
        (rf"{axis.upper()}[^\w-]+{_NUMBER}", 1),
        (rf"{_NUMBER}°?[,;] *{_NUMBER}°?\)?$", 3 - x_first),
    ]
    readings = (
        f"try_cast(regexp_extract(t, {literal(pattern)}, {group}) as double)" for pattern, group in patterns
    )
    return _or_else("null::double", column, f"coalesce({', '.join(readings)})")


def time_of_day(column: str) -> str:
    """From 2130, from 735 (Excel dropped the zero), or from a clock time."""
    clock = "['%H:%M', '%H:%M:%S', '%H:%M:%S.%f', '%I:%M %p', '%I:%M:%S %p', '%I:%M%p', '%I %p', '%I%p']"
    digits = "try_cast(replace(replace(regexp_replace(t, '[.,]0{1,2}$', ''), ',', ''), '.', '') as int)"
    thorough = rf"""case
        when t in ('2400', '24:00', '24:00:00') then time '00:00'
        when regexp_full_match(t, '(\d[,.]?)?\d{{1,3}}([.,]0{{1,2}})?') then {_military(digits)}
        else coalesce(try_strptime(t, {clock}), try_cast(t as timestamp))::time
    end"""
    number = f"try_cast({column} as int)"
    cheap = f"case when strlen({column}) <= 4 and not contains({column}, '.') then {_military(number)} end"
    return _or_else(cheap, column, thorough)


def hour_of_day(column: str) -> str:
    hour = f"try_cast(regexp_extract(t, '^{_SMALL}$', 1) as int)"
    return _or_else("null::time", column, f"case when {hour} <= 24 then time '00:00' + to_hours({hour}) end")


def share_of_hours(texts: Iterable[str]) -> float:
    """Of the distinct times. Only the whole column tells the hour 15 from 0015 that has lost its zeros."""
    times = {text.strip() for text in texts if any(map(str.isdigit, text))}
    hours = [text for text in times if (match := re.fullmatch(_SMALL, text)) and int(match[1]) <= 24]
    return len(hours) / len(times) if times else 1


def _military(number: str) -> str:
    is_valid = f"{number} between 0 and 2359 and {number} % 100 < 60"
    return f"case when {is_valid} then time '00:00' + to_minutes({number} // 100 * 60 + {number} % 100) end"


def period_of(sample: Sequence[str]) -> Period:
    """What most of these dates name."""
    texts = [text.upper() for text in sample if any(map(str.isdigit, text))]
    if 2 * sum(bool(re.fullmatch(_YEAR, text)) for text in texts) > len(texts):
        return "year"
    return "month" if 2 * sum(bool(re.fullmatch(_MONTH, text)) for text in texts) > len(texts) else "day"


def epochs(sample: Sequence[str]) -> set[int]:
    """The dates that count seconds or milliseconds since 1970, in seconds."""
    numbers = [match[1] for text in sample if (match := re.fullmatch(_EPOCH, text))]
    return {int(number) // (1 if len(number) == 10 else 1000) for number in numbers}


def first_day(column: str, period: Period) -> str:
    """Of a month or a year."""
    if period == "year":
        year = r"left(regexp_replace(t, '\D', '', 'g'), 4)"
        thorough = f"case when regexp_full_match(t, '{_YEAR}') then try_strptime({year}, '%Y') end"
        return _or_else("null::timestamp", column, thorough)
    formats = ", ".join(map(literal, _MONTHS + _SPELLED_MONTHS))
    cheap = f"case when strlen({column}) = 7 then try_cast({column} || '-01' as timestamp) end"
    return _or_else(cheap, column, _if_plausible(f"try_strptime(t, [{formats}])"))


def split_date(roles: Collection[str]) -> str:
    """From the columns `year`, `month` and `day`, as far as the file has them. An empty part leaves no date."""
    number = f"try_cast(regexp_extract(t, '^{_SMALL}$', 1) as int)"
    date = first_day("year", "year")
    if "month" in roles:
        month = (
            f"case when {number} between 1 and 12 then {number} else month(try_strptime(t, ['%b', '%B'])) end"
        )
        date = f"({date} + to_months({_or_else('null::int', 'month', month)}::int - 1))"
    if "day" in roles:
        day = _or_else("null::int", "day", f"case when {number} between 1 and 31 then {number} end")
        is_late = f"{day} > day(last_day({date}))"
        date = f"case when {is_late} then {_failure('day')} else {date} + to_days({day} - 1) end"
    return date


def timestamp(column: str, sample: Sequence[str], order: DateOrder, time_zone: str | None) -> str:
    days = ("%m/%d/%y", "%m/%d/%Y") if order == "month_first" else ("%d/%m/%y", "%d/%m/%Y")
    formats = ", ".join(
        literal(day + time) for day in days + _SPELLED_DATES + ("%Y/%m/%d",) for time in _TIMES
    )
    slashed = r"regexp_replace(replace(t, ', ', ' '), '^(\d{1,2})[-.](\d{1,2})[-.]', '\1/\2/')"
    zone = literal(time_zone or "UTC")
    as_written = rf"try_cast(regexp_replace(t, '{_OFFSET}', '\1') as timestamp)"
    converted = f"timezone({zone}, try_cast(t as timestamptz))" if time_zone else as_written
    number = "try_cast(replace(t, ',', '.') as double)"
    thorough = rf"""case
        when regexp_full_match(t, '(19|20)\d{{6}}') then try_strptime(t, '%Y%m%d')
        when regexp_full_match(t, '\d{{5}}([.,]\d+)?')
            then timestamp '1899-12-30' + to_seconds(round({number} * 86400))
        when regexp_full_match(t, '-?\d{{11,13}}(\.0)?') then timezone({zone}, to_timestamp({number} / 1000))
        when regexp_full_match(t, '\d{{10}}(\.0)?') then timezone({zone}, to_timestamp({number}))
        when regexp_matches(t, '^\d{{4}}[-/].*{_OFFSET}') then {converted}
        when regexp_matches(t, '^\d{{4}}-') then coalesce({as_written}, try_strptime(t, '%Y-%m-%d %I:%M:%S %p'))
        else try_strptime({slashed}, [{formats}])
    end"""
    return _or_else(_cheap_timestamp(column, sample, days[1]), column, _if_plausible(thorough))


def _if_plausible(moment: str) -> str:
    return (
        f"list_filter([{moment}], lambda m: m between timestamp '1000-01-01' and timestamp '9999-01-01')[1]"
    )


def _cheap_timestamp(column: str, sample: Sequence[str], day: str) -> str:
    readings = Counter(_cheap_reading(column, text, day) for text in sample[:50])
    return next((reading for reading, _ in readings.most_common() if reading), "null::timestamp")


def _cheap_reading(column: str, text: str, day: str) -> str | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d(\.\d{3}|\.\d{6})?)?", text):
        # The length keeps out a later value with a UTC offset, which the cast would apply.
        return f"case when strlen({column}) = {len(text)} then try_cast({column} as timestamp) end"
    for form in (day.replace("/", mark) + time for mark in "/.-" for time in _TIMES):
        try:
            datetime.strptime(text, form)  # noqa: DTZ007
        except ValueError:
            continue
        # DuckDB's %Y would take the 20 of 1/2/20 for the year 20.
        floor = "timestamp '1000-01-01'"
        return f"nullif(greatest(try_strptime({column}, {literal(form)}), {floor}), {floor})"
    return None


def shown_order(sample: Sequence[str]) -> set[DateOrder] | None:
    """The orders that these dates prove, by a day above 12. None if no date is written like 01/02/2020."""
    pairs = [(int(match[1]), int(match[2])) for text in sample if (match := re.match(DAY_AND_MONTH, text))]
    orders: set[DateOrder] = set()
    for first, second in pairs:
        if min(first, second) <= 12 < max(first, second):
            orders.add("day_first" if first > 12 else "month_first")
    return orders if pairs else None
