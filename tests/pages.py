from bs4 import BeautifulSoup


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def texts(page, selector):
    return [" ".join(element.get_text().split()) for element in page.select(selector)]


def table_rows(page, selector):
    return [texts(row, "th, td") for row in page.select(f"{selector} tbody tr")]
