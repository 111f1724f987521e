"""The address bar: it opens an experiment, and then follows it."""

from urllib.parse import urlencode

import streamlit as st

from playground.sharing.links import link_parameters, read_link
from playground.texts import LANGUAGES
from playground.training.session import SPEEDS
from playground.ui.component import mount
from playground.ui.visitor import Visitor, visitor


def open_address(guest: Visitor) -> None:
    """Read the address, once, when a visitor arrives. After that the experiment leads."""
    parameters = st.query_params.to_dict()
    if (lang := parameters.pop("lang", "")) in LANGUAGES:
        guest.lang = lang
    if (speed := parameters.pop("speed", "")) in SPEEDS:
        guest.session.speed = speed
    run, notes = read_link(parameters)
    guest.session.open(run)
    guest.notices += notes


def address_state() -> dict[str, object]:
    """What `follow` in static/address/follow.js needs. The stage sends it with its own answers."""
    guest = visitor()
    parameters = link_parameters(guest.session)
    if guest.session.speed != "normal":
        parameters["speed"] = guest.session.speed
    if guest.lang != "en":
        parameters["lang"] = guest.lang
    return {"query": urlencode(parameters, safe=",/*()"), "lang": guest.lang}


def follow_address() -> None:
    mount("address", address_state(), key="address")
