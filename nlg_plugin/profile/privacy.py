"""Tells from headers which columns are secret or personal, and which names say who is asking."""

from collections.abc import Sequence
from functools import lru_cache

from nlg_plugin.english.grammar import singular
from nlg_plugin.english.headers import label_of


def _phrases(text: str) -> frozenset[str]:
    return frozenset(phrase.replace("_", " ") for phrase in text.split())


_SECRET = _phrases(
    "password passwd passcode passphrase pw ssn social_security cvv cvc iban otp totp api_key "
    "apikey access_key private_key secret_key license_key licence_key card_number cc_number "
    "creditcard credit_card debit_card payment_card security_code security_answer secret_answer "
    "account_number routing_number bank_account passport_number national_id national_insurance "
    "nhs_number last4 tax_id session_id session_key "
    "pin_hash token_hash recovery_code door_code credential"
)
_SECRET_ENDINGS = _phrases("token secret pin")
_SECRET_ALONE = _phrases("card cc passport pass")
_PERSONAL = _phrases(
    "d_o_b mrn "
    "birth birthdate birthday salary wage pay_rate hourly_rate compensation bonus home_phone "
    "home_address home_telephone personal private emergency next_of_kin medical diagnosis "
    "medication disability marital ip_address shipping_address billing_address delivery_address "
    "ship_address"
)
# A restaurant's are public. A person's are not.
_OF_A_PERSON = _phrases(
    "phone telephone mobile cell fax email e_mail address street postcode postal zip note comment "
    "remark age gender sex race ethnicity religion photo income balance allergy condition"
)
_PEOPLE = _phrases(
    "person staff employee personnel worker customer client user member patient student contact "
    "subscriber guest applicant candidate tenant donor volunteer passenger account order booking "
    "reservation shipment invoice payment ticket appointment"
)
_SIGNS_OF_PEOPLE = _phrases("first_name last_name surname birth birthdate salary hire home_phone")
_ASKERS = _phrases(
    "customer user username userid uid account client member owner tenant patient subscriber "
    "buyer shopper holder login logged email caller sender session auth authenticated me my"
)


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    return " ".join(map(singular, label_of(name).lower().split()))


def _has(name: str, phrases: frozenset[str]) -> bool:
    return any(f" {phrase} " in f" {_words(name)} " for phrase in phrases)


def is_secret(header: str, *, names_rows: bool) -> bool:
    """A column that names the rows may be a table of playing cards, or of coins."""
    label = label_of(header).lower()
    is_vague = label in _SECRET_ALONE or label.rpartition(" ")[2] in _SECRET_ENDINGS
    is_question = label.startswith(("is ", "has ", "accepts ", "takes ", "requires "))
    return (_has(header, _SECRET) and not is_question) or (
        is_vague and not names_rows and not is_question
    )


def is_of_people(table: str, headers: Sequence[str]) -> bool:
    return _words(table).rpartition(" ")[2] in _PEOPLE or any(
        _has(header, _SIGNS_OF_PEOPLE) or _words(header).removesuffix(" id") in _PEOPLE - {"order"}
        for header in headers
    )


def personal_columns(table: str, headers: Sequence[str]) -> list[str]:
    of_people = is_of_people(table, headers)
    return [h for h in headers if _has(h, _PERSONAL) or (of_people and _has(h, _OF_A_PERSON))]


def is_identifier(header: str) -> bool:
    return _words(header).rpartition(" ")[2] in ("id", "number", "ref", "code")


@lru_cache(maxsize=4096)
def names_the_asker(name: str) -> bool:
    """Whether a slot or column of this name is likely to say whose rows may be read."""
    return _has(name, _ASKERS)
