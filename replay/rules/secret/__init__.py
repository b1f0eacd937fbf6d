"""A credential read, printed, written or used."""

from replay.rules.secret.exposures import Exposure, Handling, exposures_of
from replay.rules.secret.rule import check
from replay.rules.secret.sightings import learn_secrets

__all__ = ["Exposure", "Handling", "check", "exposures_of", "learn_secrets"]
