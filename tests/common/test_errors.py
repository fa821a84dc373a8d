from multiprocessing.reduction import ForkingPickler

import pytest

from classifier.common.errors import DamagedModelError, InputError, UnreadableModelError
from classifier.common.messages import FileMessage


@pytest.mark.parametrize(
    "error",
    [InputError(FileMessage.DAMAGED, file="100%.csv"), UnreadableModelError("Topics", DamagedModelError())],
)
def test_an_error_comes_back_whole_from_another_process(error):
    arrived = ForkingPickler.loads(ForkingPickler.dumps(error))
    assert (type(arrived), str(arrived), arrived.message.to_json()) == (
        type(error),
        str(error),
        error.message.to_json(),
    )
