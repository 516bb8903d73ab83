"""A question goes with the files that were attached before it, however slow the server is to take them."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, press, send

pytestmark = pytest.mark.usefixtures("only_in_ci")

DROP = """async ([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const fire = (target, type) => target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true }));
    const inputs = () => document.querySelectorAll('[data-testid="stChatInput"] input[type=file]');
    // A hand sends these many times over. The box's listeners lag a frame or so behind its overlay.
    const repeat = async (type, count) => {
        while (inputs().length !== count) {
            fire(window, type);
            await new Promise(requestAnimationFrame);
        }
    };
    await repeat("dragover", 2);
    fire(inputs()[0].parentElement, "drop");
    await repeat("dragleave", 1);
}"""


class Line:
    """What the page says to its server, which can be kept back for a while."""

    def __init__(self, page):
        self.kept = None
        page.route_web_socket("**/_stcore/stream", self._connect)
        page.reload()

    def _connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(lambda message: self.server.send(message) if self.kept is None else self.kept.append(message))

    def stall(self):
        self.kept = []

    def go_on(self):
        kept, self.kept = self.kept, None
        for message in kept:
            self.server.send(message)


@pytest.fixture
def page(visit, serve, add):
    add({"a.txt": "Lunch is at noon."})
    return visit(serve(FOOTNOTE_MAX_FILE_MB=1))


def choose(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_test_id("stChatInput").locator("input[type=file]").set_input_files(file)


def test_a_question_waits_for_its_file(page, library):
    line, box = Line(page), page.get_by_test_id("stChatInputTextArea")
    ask(page, "When is lunch?")

    line.stall()
    choose(page, "bikes.txt", "Bicycles are stored in the north shed.")
    send(page, "Where are bicycles stored?")
    line.go_on()
    expect(page.locator(".fn-answer")).to_have_count(2)
    assert "north shed" in page.locator(".fn-answer").last.inner_text()

    line.stall()
    page.evaluate(DROP, ["cars.txt", "Visitors park on level three."])
    box.fill("Where do visitors park?")
    press(page, "Send message")
    line.go_on()
    expect(page.locator(".fn-answer")).to_have_count(3)
    assert "level three" in page.locator(".fn-answer").last.inner_text()
    assert [document.source for document in library.documents()] == ["a.txt", "bikes.txt", "cars.txt"]


def test_a_waiting_question_can_be_taken_back_and_a_refused_file_blocks_nothing(page):
    line, box = Line(page), page.get_by_test_id("stChatInputTextArea")
    ask(page, "When is lunch?")

    line.stall()
    choose(page, "tea.txt", "Tea is free.")
    send(page, "Is tea")
    page.keyboard.type(" free?")
    line.go_on()
    expect(page.get_by_role("button", name="Remove tea.txt")).to_be_visible()
    page.wait_for_timeout(500)
    expect(box).to_have_value("Is tea free?")
    press(page, "Remove tea.txt")

    choose(page, "large.txt", "x" * 2_000_000)
    expect(page.get_by_test_id("stFileChip")).to_have_attribute("aria-invalid", "true")
    expect(ask(page, "At what time is lunch served?")).to_contain_text("noon")


def test_every_file_reaches_its_question_on_a_busy_page(page, library, pytestconfig):
    count = pytestconfig.getoption("--attachments")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})
    for n in range(count):
        if n % 5 == 0:
            press(page, "New conversation")
            expect(page.locator(".fn-question")).to_have_count(0)
        choose(page, f"locker{n}.txt", f"Locker {n} opens with code {n + 100}.")
        send(page, f"Which code opens locker {n}?")
        expect(page.locator(".fn-file").last).to_have_text(f"locker{n}.txt")
    expect(page.locator(".fn-answer")).to_have_count(count % 5 or 5)
    assert len(library.documents()) == count + 1


def test_a_file_that_does_not_arrive_is_named_and_no_other_document_answers(page):
    line = Line(page)
    ask(page, "When is lunch?")
    with page.expect_request(lambda request: request.method == "PUT") as upload:
        choose(page, "menu.txt", "Lunch is at two on Fridays.")
    expect(page.get_by_role("button", name="Remove menu.txt")).to_be_visible()
    line.stall()
    send(page, "When is lunch served?")
    expect(page.get_by_test_id("stFileChip")).to_have_count(0)
    token = {"X-Xsrftoken": upload.value.headers["x-xsrftoken"]}
    assert page.request.delete(upload.value.url, headers=token).ok
    line.go_on()
    expect(page.get_by_role("alert")).to_contain_text("menu.txt did not arrive")
    expect(page.locator(".fn-answer")).to_have_count(1)


def test_a_second_file_joins_the_first_and_each_is_ready_when_it_is_answered_from(page):
    choose(page, "bikes.txt", "Bicycles are stored in the north shed.")
    ask(page, "Where are bicycles stored?")
    choose(page, "cars.txt", "Visitors park on level three.")
    ask(page, "Where do visitors park?")
    expect(page.locator(".fn-file")).to_have_text(["bikes.txt", "cars.txt"])
    expect(page.locator(".fn-title")).to_contain_text("bikes.txt, cars.txt")
    expect(page.get_by_text("Search by meaning covers")).to_have_count(0)
    expect(ask(page, "In which shed are the bicycles stored?")).to_contain_text("north shed")
