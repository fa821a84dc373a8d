from bs4 import BeautifulSoup


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def texts(page, selector):
    return [" ".join(element.get_text().split()) for element in page.select(selector)]


def table_rows(page, selector):
    return [texts(row, "th, td") for row in page.select(f"{selector} tbody tr")]


def submitted(client, page, selector, address=None, **typed):
    """Sends a form as a browser would, with its first named button."""
    form, body = page.select_one(selector), {}
    for field in [*form.select("input[name], textarea, select"), *form.select("button[name]")[:1]]:
        if field.name == "select":
            values = [(field.select_one("[selected]") or field.option)["value"]]
        elif field.name == "textarea":
            values = [field.text.removeprefix("\n")]
        elif field.get("type") in ("checkbox", "radio"):
            values = [field.get("value", "on")] * field.has_attr("checked")
        else:
            values = [field.get("value", "")] * (field.get("type") != "file")
        body.setdefault(field["name"], []).extend(values)
    return client.post(address or form["action"], body | typed, follow=True)


def answer_on(response):
    return {"confirmed": soup(response).select_one("[name=confirmed]")["value"]}


def confirmed(client, address, body=None):
    """Is asked "Are you sure?", and says yes."""
    asked = client.post(address, body) if body else client.get(address)
    return client.post(address, (body or {}) | answer_on(asked), follow=True)


def press(client, page, key):
    """Press one of a card's keys, and return the next page."""
    button = page.select_one(f'button[aria-keyshortcuts="{key}"]')
    form = button.find_parent("form")
    fields = [*form.select("[type=hidden]"), button]
    body = {field["name"]: field["value"] for field in fields if field.has_attr("name")}
    return soup(client.post(form["action"], body, follow=True))
