"""The tables in which services/db/storage.py keeps files."""

from django.db import models


class StoredFile(models.Model):
    name = models.CharField(max_length=255, unique=True)
    size = models.BigIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class FileChunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_chunk")]

    def __str__(self) -> str:
        return f"Chunk {self.number} of file {self.file_id}"
