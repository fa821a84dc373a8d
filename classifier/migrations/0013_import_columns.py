from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("classifier", "0012_message_ids")]

    operations = [
        migrations.RenameField("import", "landed", "is_committed"),
        migrations.RenameField("job", "batch", "corpus_import"),
        migrations.RenameField("row", "batch", "corpus_import"),
        migrations.RenameField("upload", "batch", "corpus_import"),
    ]
