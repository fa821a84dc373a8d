import random

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from classifier.models import FileChunk
from classifier.services.db.storage import CHUNK_BYTES


def test_a_file_of_several_chunks_reads_back_from_any_place(db):
    content = random.Random(0).randbytes(2 * CHUNK_BYTES + 5)
    name = default_storage.save("test", ContentFile(content))
    with default_storage.open(name) as file:
        assert file.read() == content
        file.seek(CHUNK_BYTES - 3)
        assert file.read(6) == content[CHUNK_BYTES - 3 : CHUNK_BYTES + 3]
        file.seek(-7, 2)
        assert file.read(100) == content[-7:]
    default_storage.delete(name)
    assert not FileChunk.objects.exists()
