"""Mistakes in index.html and pyscript.toml."""

from string import Template

import pytest

from devserver.templates import CONFIG, PAGE, TemplateError, checked

FILES = b'[files]\n"$bundle" = "./*"\n'


@pytest.mark.parametrize(
    ("file", "content", "line", "problem"),
    [
        (PAGE, b"<!--\n$5\n-->\n<p>From $5</p>", 4, "Write $$"),
        (PAGE, b"<html>\n<title>${titel}</title>", 2, "no slot named $titel"),
        (PAGE, b"<html>\n<p>R\xe9sum\xe9</p>", 2, "not UTF-8"),
        (CONFIG, FILES + b"# $HOME\n", 3, "no slot named $HOME"),
        (CONFIG, b"\nname = unquoted\n" + FILES, 2, "Invalid value"),
        (CONFIG, FILES + b"plugins = [", 3, "end of document"),
        (CONFIG, b"plugins = []\n", 1, "under [files]"),
    ],
)
def test_a_mistake_is_given_its_file_and_line(tmp_path, file, content, line, problem):
    (tmp_path / file).write_bytes(content)
    with pytest.raises(TemplateError) as caught, checked(file, tmp_path):
        Template(content.decode()).substitute(bundle="")
    place, _, message = str(caught.value).partition("\n")
    assert place == f'File "{file}", line {line}'
    assert problem in message


def test_a_mistake_in_the_code_that_reads_a_template_is_not_blamed_on_it(tmp_path):
    (tmp_path / CONFIG).write_bytes(FILES)
    with pytest.raises(KeyError), checked(CONFIG, tmp_path):
        raise KeyError("other")
