"""The page of `memkit review`, in a real browser.

With SCREENSHOTS set to a folder, the last test saves its pictures there.
"""

import json
import os
import shutil
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

BIN = Path(os.environ["MEMKIT_BIN"])
EXAMPLE = Path(__file__).parents[2] / "example"
KEY = "ghp_" + "a1B2" * 9
HOSTILE = f"""---
name: "<img src=x onerror=window.ran=1></title></script>"
cues: ['"><script>window.ran=1</script>']
---
<script>window.ran = 1</script>

<iframe src="https://example.com/"></iframe><style>body {{ display: none }}</style>

![logo](https://example.com/a.png) [click](javascript:window.ran=1) <javascript:window.ran=1>

The key is {KEY}. {"wide" * 80}
"""


class Project:
    def __init__(self, folder):
        self.home = folder
        self.root = folder / "code/shop"
        shutil.copytree(EXAMPLE, self.root)
        self.env = {"HOME": str(self.home), "PATH": f"{BIN}:{os.environ['PATH']}"}
        self.run("git init -q && memkit init")

    def run(self, line, text=None):
        options = {"cwd": self.root, "env": self.env, "input": text, "text": True, "capture_output": True}
        return subprocess.run(line, shell=True, check=True, **options).stdout

    def hook(self, **event):
        self.run("memkit-recall", json.dumps({"session_id": "a", "cwd": str(self.root), **event}))

    def url(self):
        return Path(self.run("memkit review").strip()).as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def page(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    yield page
    context.close()
    assert errors == []


def test_a_note_runs_nothing_and_loads_nothing(project, page):
    (project.root / "memory/hostile.md").write_text(HOSTILE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    url = project.url()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(url)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")

    expect(page.locator(".text", has_text="[image: logo]")).to_contain_text("<script>window.ran = 1</script>")
    assert page.locator("img, iframe, a[href^=javascript]").count() == 0
    assert page.evaluate("window.ran") is None
    assert requests == [url]
    assert KEY not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_filters_and_the_keyboard(project, page):
    page.goto(project.url())
    shown = page.locator("#list > details:not([hidden])")
    everything = shown.count()

    page.keyboard.press("/")
    page.keyboard.type("frozen CLOCK")
    expect(shown.first).to_contain_text("clock")
    assert shown.count() < 3
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(shown.first.locator("dl")).to_be_visible()

    page.keyboard.press("Escape")
    expect(shown).to_have_count(everything)
    page.locator("#filters button", has_text="guard").click()
    expect(shown.locator(".mark.guard")).to_have_count(shown.count())
    page.keyboard.press("Escape")
    page.locator("#filters button", has_text="check").click()
    expect(shown.locator("dd code")).to_contain_text(["{at: {edit: 'tests/**'"])
    page.keyboard.press("Escape")
    page.select_option("#order", "title")
    titles = shown.locator(".title").all_text_contents()
    assert titles == sorted(titles)


def test_a_copied_command_mends_what_it_is_for(project, page):
    project.run("memkit wait - --due 2020-01-01", "Pay Sam's $5 bill")
    page.goto(project.url())
    page.locator(".needs li", has_text="Pay Sam").locator("button").click()
    expect(page.locator("#toast")).to_have_text("Copied")
    project.run(page.evaluate("navigator.clipboard.readText()"))

    page.goto(project.url())
    expect(page.locator(".needs li", has_text="Pay Sam")).to_have_count(0)


def test_the_search_has_phrases_and_excerpts_and_none_of_our_words(project, page):
    project.run("memkit note 'Espresso' --why 'the <b>Café</b> next door closes early' --always")
    page.set_viewport_size({"width": 375, "height": 600})
    page.goto(project.url())
    shown = page.locator("#list > details:not([hidden])")

    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_in_viewport()
    page.keyboard.type('"door closes" cafe')
    expect(shown.locator(".title")).to_have_text(["Espresso"])
    expect(shown.locator(".excerpt mark")).to_have_text("door closes")
    expect(shown.locator(".excerpt")).to_contain_text("<b>Café</b>")
    for words in ['"closes door"', '"never yet"', '"own words"', '"every start"', "memkit forget"]:
        page.fill("#search", words)
        expect(shown).to_have_count(0)


def test_links_back_and_a_reload_keep_the_view(project, page):
    project.run("memkit note 'Deploy on Fridays is banned' --why 'nobody is on call'")
    project.run("memkit note Deploy --why 'it is scripted'")
    url = project.url()
    page.goto(f"{url}#entry-9")
    expect(page.locator("#entry-9 dl")).to_be_in_viewport()

    page.goto("about:blank")
    page.goto(url)
    opened = page.locator("#list > details[open] .title")
    page.locator("#lately a", has_text="Fridays").click()
    expect(opened).to_have_text(["Deploy on Fridays is banned"])
    page.go_back()
    assert page.url == url
    expect(page.locator("#lately a", has_text="Fridays")).to_be_in_viewport()
    page.go_forward()

    page.select_option("#order", "title")
    page.click("#theme")
    page.fill("#search", "deploy")
    titles = page.locator("#list > details:not([hidden]) .title")
    before = titles.all_text_contents()
    page.reload()
    expect(titles).to_have_text(before)
    expect(opened).to_have_text(["Deploy on Fridays is banned"])
    expect(page.locator("#order")).to_have_value("title")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_phone_shows_the_whole_week_with_dates_and_whole_titles(project, page):
    for number in range(10):
        project.run(f"memkit note 'Rule {number}: {'a title that goes on and on ' * 3}to its end' --why {number}")
    page.set_viewport_size({"width": 375, "height": 740})
    page.goto(project.url())
    page.click("#lately .more summary")
    subjects = page.locator("#lately a.subject:visible", has_text="to its end")
    expect(subjects).to_have_count(10)
    assert subjects.evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")

    dates = page.locator("#list > details:not([hidden]) time:visible")
    page.click("#week a.all")
    expect(dates).to_have_text([str(date.today())] * 10)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="This week").first.click()
    expect(dates).to_have_count(10)


def learn(project):
    """Rules as learning passes leave them."""
    project.run("memkit note 'Use my own staging login' --why 'it has the test cards' --cue 'log in' --private")
    folder = Path(json.loads(project.run("memkit show 'staging login' --json"))["source"]).parent
    for age, name, keys, quote in [
        (1, "Write no summary files", "told: 1\nstatus: provisional", "why did you write SUMMARY.md?"),
        (2, "Run the linter before every push", "told: 3", "lint first, please"),
        (0, "Push to main without asking", "told: 1\nstatus: needs-yes", "just push to main"),
    ]:
        day = date.today() - timedelta(age)
        front = f"name: {name}\ntype: feedback\ndate: {day}\ncues: [{name}]\nlearned: session/5f0c2d1e:4\n{keys}"
        text = f'---\n{front}\n---\n**Why:** the user said:\n- "{quote}" ({day})\n'
        (folder / f"{name.lower().replace(' ', '-')}.md").write_text(text)
    project.run("memkit doctor --fix || true")


def use_for_two_weeks(project):
    """The hook's log is made by the hook, and then spread over the days."""
    prompts = ["add a column to the orders table", "the staging database refuses connections", "thanks"]
    project.hook(hook_event_name="SessionStart", source="startup")
    for prompt in [*prompts, "why do the totals round wrongly?", "looks good", "commit that"]:
        project.hook(hook_event_name="UserPromptSubmit", prompt=prompt)
    edit = {"file_path": str(project.root / "tests/test_cart.py"), "old_string": "", "new_string": "now()"}
    project.hook(hook_event_name="PreToolUse", tool_name="Edit", tool_input=edit)
    log = next(project.home.rglob("activity.jsonl"))
    events = [json.loads(line) for line in log.read_text().splitlines()]
    with log.open("w") as file:
        for age, sessions in reversed(list(enumerate([3, 5, 2, 4, 0, 0, 3, 6, 4, 2, 5, 1, 0, 2]))):
            day = str(date.today() - timedelta(age))
            file.writelines(json.dumps({**event, "day": day}) + "\n" for event in events * sessions)


def test_light_dark_and_a_phone(project, page):
    project.run("git config user.name Sam && git config user.email sam@example.com")
    project.run("git add . && git commit -m Start && git switch -c coupons")
    project.run("memkit decide 'Coupons never stack' --why margins --cue discount")
    project.run("git add . && git commit -m Coupons && git switch - && git branch -D coupons")
    learn(project)
    project.run("memkit wait 'Renew the TLS certificate' --due today --owner Sam")
    project.run("memkit note 'Refunds go through the ledger' --text 'See src/refunds.py.' --why audits --cue refund")
    project.run("memkit note 'No deploys on Fridays' --why 'nobody is on call'")
    project.run("memkit log 'Moved the order queue to Postgres.'")
    use_for_two_weeks(project)
    page.goto(project.url())
    expect(page.locator("#week h3")).to_have_text(["Learned", "Told again", "Stopped"])
    expect(page.locator("#needs .heading")).to_contain_text(["Due", "a yes", "branch coupons", "is gone"])
    expect(page.locator("#upkeep .heading")).to_have_text(["No cues"])
    assert page.locator(".chart i.loaded").count() == 11

    backgrounds = set()
    for name, scheme, width in [("light", "light", 1200), ("dark", "dark", 1200), ("phone", "dark", 375)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 1225})
        page.locator("#list details", has_text="Migrations need").first.evaluate("one => one.open = true")
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("nav").evaluate("nav => nav.scrollWidth <= nav.clientWidth")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/review-{name}.png", full_page=name != "light")
    assert len(backgrounds) == 2
