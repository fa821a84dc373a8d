from django.contrib.auth.views import LogoutView
from django.urls import path

from classifier.api.routes import api
from classifier.views import batch_files, health, imports, jobs, trained_models
from classifier.views.accounts import accounts, people, tokens
from classifier.views.classify import classify, documents, keywords
from classifier.views.corpora import corpora, rows, word_lists
from classifier.views.lab import counts, own_models, spelling, tables, tagging
from classifier.views.projects import members, projects
from classifier.views.reports import quick_report, report_files, report_rows, reports
from classifier.views.reviews import review_queue, reviews

urlpatterns = [
    path("", classify.page, name="classify"),
    path("evidence/", classify.evidence, name="evidence"),
    path("document/", documents.page, name="document"),
    path("document/evidence/", documents.evidence, name="document_evidence"),
    path("document/download/", documents.download, name="download_document"),
    path("keywords/", keywords.page, name="keywords"),
    path("keywords.csv", keywords.download, name="keywords_csv"),
    path("report/", quick_report.page, name="quick_report"),
    path("healthz", health.healthz, name="healthz"),
    path("api/v1/", api.urls),
    # The lab
    path("lab/", tables.page, name="lab"),
    path("lab/counts/", counts.page, name="lab_counts"),
    path("lab/spelling/", spelling.page, name="lab_spelling"),
    path("lab/spelling/new/", own_models.count_words, name="new_word_counts"),
    path("lab/tagging/", tagging.page, name="lab_tagging"),
    path("lab/tagging/new/", own_models.train_tagger, name="new_tagger"),
    path("lab/models/<int:pk>/", own_models.page, name="lab_model"),
    path("lab/models/<int:pk>/delete/", own_models.delete, name="delete_lab_model"),
    # People
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("sign-up/", accounts.sign_up, name="sign_up"),
    path("set-up/<token>/", accounts.join, name="set_up"),
    path("join/<token>/", accounts.join, name="join"),
    path("password/", accounts.ChangePassword.as_view(), name="change_password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset_password"),
    path("tokens/", tokens.page, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_token"),
    path("people/", people.page, name="people"),
    path("people/<int:pk>/reset-link/", people.reset_link, name="reset_link"),
    path("invitations/<int:pk>/revoke/", people.revoke_invitation, name="revoke_invitation"),
    # Projects
    path("projects/", projects.index, name="projects"),
    path("projects/<int:pk>/", projects.page, name="project"),
    path("projects/<int:pk>/sample/", projects.load_sample, name="load_sample"),
    path("projects/<int:pk>/activity/", projects.activity, name="activity"),
    path("projects/<int:pk>/settings/", projects.settings, name="project_settings"),
    path("projects/<int:pk>/delete/", projects.delete, name="delete_project"),
    path("projects/<int:pk>/members/", members.page, name="members"),
    path("members/<int:pk>/role/", members.change_role, name="change_role"),
    path("members/<int:pk>/remove/", members.remove, name="remove_member"),
    # Corpora
    path("projects/<int:pk>/corpora/new/", corpora.create, name="new_corpus"),
    path("corpora/<int:pk>/", corpora.page, name="corpus"),
    path("corpora/<int:pk>/settings/", corpora.settings, name="corpus_settings"),
    path("corpora/<int:pk>/labels/", corpora.rename_label, name="rename_label"),
    path("corpora/<int:pk>/set-aside/", corpora.set_aside, name="set_aside"),
    path("corpora/<int:pk>/delete/", corpora.delete, name="delete_corpus"),
    path("corpora/<int:pk>/export/<format_name>/", corpora.export, name="export_corpus"),
    path("corpora/<int:pk>/rows/", rows.bulk, name="bulk"),
    path("corpora/<int:pk>/rows/new/", rows.page, name="new_row"),
    path("corpora/<int:pk>/rows/<int:row_pk>/", rows.page, name="row"),
    path("projects/<int:pk>/import/", imports.upload, name="upload"),
    path("imports/<int:pk>/", imports.page, name="import"),
    path("imports/<int:pk>/read/", imports.read_again, name="read_again"),
    path("imports/<int:pk>/undo/", imports.undo, name="undo_import"),
    # Reviews
    path("corpora/<int:pk>/reviews/new/", reviews.create, name="new_review"),
    path("reviews/<int:pk>/", review_queue.page, name="review"),
    path("reviews/<int:pk>/decide/", review_queue.decide, name="decide_review"),
    path("reviews/<int:pk>/undo/", review_queue.undo, name="undo_review"),
    path("reviews/<int:pk>/reopen/", review_queue.reopen, name="reopen_review"),
    path("reviews/<int:pk>/rows/", reviews.listing, name="review_rows"),
    path("reviews/<int:pk>/delete/", reviews.delete, name="delete_review"),
    # Word lists
    path("projects/<int:pk>/lists/", word_lists.index, name="word_lists"),
    path("projects/<int:pk>/lists/new/", word_lists.create, name="new_word_list"),
    path("lists/<int:pk>/", word_lists.page, name="word_list"),
    path("lists/<int:pk>/copy/", word_lists.copy, name="copy_word_list"),
    path("lists/<int:pk>/export/", word_lists.export, name="export_word_list"),
    path("lists/<int:pk>/preview/", reports.preview_list, name="preview_word_list"),
    path("lists/<int:pk>/delete/", word_lists.delete, name="delete_word_list"),
    path("lists/add-word/", word_lists.add_word, name="add_word"),
    # Files to classify
    path("projects/<int:pk>/files/", batch_files.index, name="batch_files"),
    path("files/<int:pk>/", batch_files.page, name="batch_file"),
    path("files/<int:pk>/read/", batch_files.read_again, name="read_batch_file"),
    path("files/<int:pk>/download/", batch_files.download, name="download_batch_file"),
    path("files/<int:pk>/delete/", batch_files.delete, name="delete_batch_file"),
    # Models, reports and jobs
    path("projects/<int:pk>/models/", trained_models.index, name="models"),
    path("projects/<int:pk>/models/new/", trained_models.train, name="train"),
    path("models/<int:pk>/", trained_models.page, name="model"),
    path("projects/<int:pk>/models/upload/", trained_models.upload, name="upload_model"),
    path("models/<int:pk>/download/", trained_models.download, name="download_model"),
    path("models/<int:pk>/publish/", trained_models.publish, name="publish_model"),
    path("models/<int:pk>/retrain/", trained_models.retrain, name="retrain"),
    path("models/<int:pk>/delete/", trained_models.delete, name="delete_model"),
    path("projects/<int:pk>/reports/", reports.index, name="reports"),
    path("reports/<int:pk>/", reports.page, name="report"),
    path("projects/<int:pk>/reports/cross-validate/", reports.cross_validate, name="cross_validate"),
    path("reports/<int:pk>/rows/", report_rows.index, name="report_rows"),
    path("reports/<int:pk>/rows/<int:row_pk>/", report_rows.page, name="report_row"),
    path("reports/<int:pk>/download/<format_name>/", report_files.download, name="download_report"),
    path("reports/<int:pk>/charts/<name>.svg", report_files.chart, name="report_chart"),
    path("reports/<int:pk>/learning-curve/", reports.learning_curve, name="learning_curve"),
    path("reports/<int:pk>/threshold/", reports.set_threshold, name="set_threshold"),
    path("reports/<int:pk>/delete/", reports.delete, name="delete_report"),
    path("jobs/<int:pk>/", jobs.page, name="job"),
    path("jobs/<int:pk>/status/", jobs.status, name="job_status"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel_job"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="retry_job"),
]
