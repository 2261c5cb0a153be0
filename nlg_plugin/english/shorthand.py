"""Spells out the shorthand in headers: `qty`, `isbn`, and run-together words like `startdate`."""

from functools import cache, lru_cache
from pathlib import Path

# Only forms with one likely meaning. `temp`, `disp` and `opp` have two, so they stay as written.
_SHORT_FORMS = dict(
    pair.split("=")
    for pair in (
        "qty=quantity|amt=amount|dept=department|addr=address|avg=average|desc=description|"
        "mfr=manufacturer|dob=date of birth|dest=destination|acct=account|appt=appointment|"
        "yr=year|nbr=number|num=number|org=organization|tel=telephone|lat=latitude|"
        "lng=longitude|lon=longitude|cnt=count|hq=headquarters|mgr=manager|cust=customer|"
        "wt=weight|wgt=weight|ht=height|hgt=height|elev=elevation|freq=frequency|len=length|"
        "bldg=building|pts=points|prev=previous|bal=balance|stn=station|src=source|pkg=package|"
        "diam=diameter|whse=warehouse|pmt=payment|pymt=payment|txn=transaction|ccy=currency|"
        "grp=group|cyl=cylinders|boro=borough|dt=date|cd=code|descr=description|emp=employee|"
        "lang=language|loc=location|msg=message|pwd=password|rnd=round|sched=schedule|"
        "tot=total|ctry=country|cntry=country|categ=category|prereq=prerequisite|"
        "fname=first name|lname=last name|uom=unit of measure|pax=passengers|nr=number|"
        "govt=government|intl=international|univ=university|pct=percentage|abbr=abbreviation|"
        "abbrev=abbreviation|qtr=quarter|wk=week|mth=month|yrs=years|hrs=hours|mins=minutes|"
        "svc=service|mfg=manufacturing|pos=position|sev=severity|env=environment|"
        "idx=index|img=image|lvl=level|seq=sequence|attr=attribute|prob=probability|"
        "accel=acceleration|recv=received|rcvd=received|assoc=association|bday=birthday|"
        "mkt=market|wkly=weekly|mthly=monthly|yld=yield|wks=weeks|chg=change|tbl=table|"
        "incl=included|avail=available"
    ).split("|")
)
_ACRONYMS = frozenset(
    "id url isbn issn iata icao sku ceo gdp ip os cpu gpu ram tv vin upc ean apr gpa bmi iso imdb "
    "vat faq api pdf usb gps msrp eta uk us eu mpg hp dba doi fips ssn iban uuid sla rpm bpm abv "
    "ibu mvp nba nfl mlb fifa cfo cto aqi fte moq rma crm isp ytd tls dns ssd hdd uri rgb usda "
    "naics isin roi kpi sic".split()
)
# A word is taken apart only when it ends or starts with one of these.
_HEADS = frozenset(
    "name date time id type code start end count number num no price year month day rate status "
    "size duration amount level key title score total cost value group category city country "
    "state address line class rank rating length weight height limit method qty amt desc".split()
)
_LEADS = frozenset("is has num max min total avg first last".split())


def spelt_out(word: str) -> str:
    return word.upper() if word in _ACRONYMS else _SHORT_FORMS.get(word, word)


@lru_cache(maxsize=4096)
def likely_meaning(label: str) -> str:
    """With each short form as it is most often meant. That is a guess, unlike `spelt_out`."""
    forms, words = _likely_forms(), label.split()
    said, at = [], 0
    while at < len(words):
        spans = (" ".join(words[at : at + size]).lower() for size in (3, 2, 1))
        short = next((span for span in spans if span in forms), None)
        said.append(forms[short] if short else words[at])
        at += len(short.split()) if short else 1
    return " ".join(said)


@cache
def _likely_forms() -> dict[str, str]:
    lines = (Path(__file__).parent / "short_forms.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines)


def taken_apart(word: str) -> list[str]:
    """`unitprice` is two words. `mandate` is one, because header_words.txt lists it."""
    known = _known_words()
    if word in known:
        return [word]
    for cut in range(len(word) - 2, 1, -1):
        left, right = word[:cut], word[cut:]
        if right in _HEADS and len(left) > 2:
            parts = taken_apart(left)
            if parts[-1] in known:
                return [*parts, right]
        if left in _LEADS and len(right) > 3 and right in known:
            return [left, right]
    return [word]


@cache
def _known_words() -> frozenset[str]:
    """Words that headers in the frame corpus use, and English words that only look compound."""
    listed = (Path(__file__).parent / "header_words.txt").read_text(encoding="utf-8").split()
    return frozenset(listed) | _SHORT_FORMS.keys() | _HEADS | _LEADS


def is_header_word(word: str) -> bool:
    return word in _known_words() or word.removesuffix("s") in _known_words()
