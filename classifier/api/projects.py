from typing import Literal

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from classifier.api.common import ById, Id, Named
from classifier.models import Project, Role
from classifier.requests import access
from classifier.requests.access import SignedInRequest
from classifier.services.projects import projects

router = Router()


class ProjectOut(Schema):
    id: int
    name: str
    role: Literal["viewer", "editor", "owner"]

    @staticmethod
    def resolve_role(project: Project) -> str:
        return Role(project.role).name.lower()


@router.get("projects", response=list[ProjectOut])
@paginate(ById)
def list_projects(request: SignedInRequest) -> QuerySet[Project]:
    return access.projects(request)


@router.post("projects", response={201: ProjectOut})
def create_project(request: SignedInRequest, body: Named) -> Status:
    created = projects.create_project(user=request.user, name=body.name)
    return Status(201, access.project(request, created.pk))


@router.get("projects/{project_id}", response=ProjectOut)
def get_project(request: SignedInRequest, project_id: Id) -> Project:
    return access.project(request, project_id)
