"""What a learner has chosen on a teaching page, as a record that checks its own values."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from playground.texts import Problem


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, **values: Any) -> Self:
        """A copy with some values changed. Raises Problem for one that is not allowed."""
        try:
            return self.model_validate({**dict(self), **values})
        except ValidationError as error:
            raise Problem("inside.bad_choice", name=str(error.errors()[0]["loc"][0])[:40]) from None
